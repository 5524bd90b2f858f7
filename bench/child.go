package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
)

// A child is a running program of idlework. Package control says how it is driven.
type child struct {
	cmd     *exec.Cmd
	input   io.Writer
	answers *bufio.Reader
	port    int
}

// startChild returns once the program has set its work up. The caller must stop it.
func startChild(ctx context.Context, arm compare.Arm, args ...string) (*child, error) {
	cmd := exec.CommandContext(ctx, arm.Binary, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "PRESIZE="+arm.Settings), os.Stderr
	input, inputErr := cmd.StdinPipe()
	answers, answersErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, answersErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{cmd: cmd, input: input, answers: bufio.NewReader(answers)}
	if err := c.readAnswer(&c.port); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

// stop has no error to return, since a child that had failed would not have answered.
func (c *child) stop() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}

func (c *child) ask() (figure float64, err error) {
	if _, err := fmt.Fprintln(c.input); err != nil {
		return 0, fmt.Errorf("%v has ended: %w", c.cmd, err)
	}
	err = c.readAnswer(&figure)
	return figure, err
}

func (c *child) readAnswer(value any) error {
	if _, err := fmt.Fscanln(c.answers, value); err != nil {
		return fmt.Errorf("%v gave no answer: %w", c.cmd, err)
	}
	return nil
}

// residency is the bytes that a process has resident. The anonymous ones leave out its binary.
type residency struct{ all, anonymous float64 }

func (c *child) residency() (residency, error) {
	status := fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid)
	var all, anonymous float64
	err := errors.Join(scanAfter(status, "VmRSS:", &all), scanAfter(status, "RssAnon:", &anonymous))
	return residency{all * kib, anonymous * kib}, err
}

// usage is what a process has used, in all its threads.
type usage struct {
	cpu                   time.Duration
	minorFaults, switches int64
}

func (u usage) since(before usage) usage {
	return usage{u.cpu - before.cpu, u.minorFaults - before.minorFaults, u.switches - before.switches}
}

func (c *child) usage() (total usage, err error) {
	process := fmt.Sprintf("/proc/%d", c.cmd.Process.Pid)
	// The faults are the eighth field after the program's name, which is in brackets.
	var skip string
	err = scanAfter(process+"/stat", ") ", &skip, &skip, &skip, &skip, &skip, &skip, &skip, &total.minorFaults)
	if err != nil {
		return total, err
	}
	// Only a thread's files have its switches, and its CPU time to better than 10 ms. The sums
	// miss nothing, since these programs never end a thread.
	threads, err := filepath.Glob(process + "/task/*")
	if err != nil {
		return total, err
	}
	for _, thread := range threads {
		var nanoseconds, voluntary, forced int64
		err := errors.Join(
			scanAfter(thread+"/schedstat", "", &nanoseconds),
			scanAfter(thread+"/status", "\nvoluntary_ctxt_switches:", &voluntary),
			scanAfter(thread+"/status", "\nnonvoluntary_ctxt_switches:", &forced))
		if err != nil {
			return total, err
		}
		total.cpu += time.Duration(nanoseconds)
		total.switches += voluntary + forced
	}
	return total, nil
}

// scanAfter reads the values that follow a label in a file of /proc.
func scanAfter(path, label string, values ...any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("watching a process, which takes Linux: %w", err)
	}
	_, rest, found := strings.Cut(string(text), label)
	if !found {
		return fmt.Errorf("%s has no %q, so its process has probably ended", path, label)
	}
	if _, err := fmt.Sscan(rest, values...); err != nil {
		return fmt.Errorf("%s, after %q: %w", path, label, err)
	}
	return nil
}
