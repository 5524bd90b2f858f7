package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/presize-dev/presize/internal/process"
)

// A cpuSet is the numbers of some CPUs. An empty one confines nothing.
type cpuSet []int

type command struct {
	name, dir string
	argv, env []string
	cpus      cpuSet

	stderr *os.File // or nil, for that to go with the rest of the output

	// sift, if set, picks what matters from all the output of a run that succeeds.
	sift func(io.Reader) (string, error)
}

// A child is a command that has started. finish must be called.
type child struct {
	command
	pid    int
	signal func(os.Signal)

	// A file, unlike a pipe, needs no reader that would compete for the CPUs.
	output *os.File

	// err and reading are set by the time that ended is closed.
	ended   chan struct{}
	err     error
	reading reading
}

func (c command) start() (*child, error) {
	output, err := os.CreateTemp("", "presize-output")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, output, cmp.Or(c.stderr, output)
	cmd.Env = append(cmd.Environ(), c.env...)
	ch := &child{command: c, signal: process.Group(cmd), output: output, ended: make(chan struct{})}
	if err := startOn(c.cpus, cmd); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", c.name, err), output.Close(), os.Remove(output.Name()))
	}
	began := time.Now()
	ch.pid = cmd.Process.Pid
	peakMemory := watchMemory(ch.pid)
	go func() {
		defer close(ch.ended)
		ch.err = cmd.Wait()
		ch.reading[Wall] = time.Since(began).Seconds()
		ch.reading[Memory] = peakMemory(cmd.ProcessState)
		ch.reading[CPU] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}()
	return ch, nil
}

func (c *child) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// status says how a child has ended, for when even a clean exit is a failure.
func (c *child) status() error { return cmp.Or(c.err, errors.New("exit status 0")) }

// stopGently gives a server a moment to let go of its files.
func (c *child) stopGently() {
	c.signal(syscall.SIGTERM)
	select {
	case <-c.ended:
	case <-time.After(time.Second):
	}
}

// finish ends the child and all that it started. It returns its output, sifted or
// else the last megabyte, and adds that megabyte to a failure.
func (c *child) finish(failure error) (reading, string, error) {
	const kept = 1 << 20
	c.signal(os.Kill)
	<-c.ended
	defer os.Remove(c.output.Name())
	defer c.output.Close()
	size, _ := c.output.Seek(0, io.SeekEnd)
	last, _ := io.ReadAll(io.NewSectionReader(c.output, max(size-kept, 0), kept))
	output := string(last)
	if failure == nil && c.sift != nil {
		output, failure = c.sift(io.NewSectionReader(c.output, 0, size))
	}
	if failure != nil && !errors.Is(failure, context.Canceled) {
		failure = c.failure(failure, string(last))
	}
	return c.reading, output, failure
}

func (c command) failure(cause error, output string) error {
	return &process.Failure{Cause: fmt.Errorf("%s: %w", c.name, cause), Output: output}
}
