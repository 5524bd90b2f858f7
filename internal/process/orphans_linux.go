package process

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Orphans are the processes that outlive this one's children. A process group can't
// hold them all, since any process may leave its group. But the kernel can be asked to
// make them children of this process, in place of init's.
type Orphans struct {
	spared []int // children from before, such as those of a shell that exec'd this program
}

// AdoptOrphans makes this process the parent of all orphans from now on.
func AdoptOrphans() *Orphans {
	// Where a sandbox forbids this, process groups still end most of them.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return &Orphans{spared: children()}
}

// ReapBeside waits for each orphan that ends by itself, as init would, until stop is called. It leaves
// one child to its caller. A zombie would look alive to whoever is watching for its end.
func (o *Orphans) ReapBeside(child int) (stop func()) {
	deaths, done := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(deaths, unix.SIGCHLD)
	go func() {
		defer close(done)
		for range deaths {
			for _, pid := range children() {
				if pid != child && !slices.Contains(o.spared, pid) {
					_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
				}
			}
		}
	}()
	return func() {
		signal.Stop(deaths)
		close(deaths)
		<-done
	}
}

// Stop sends the orphans a signal, unless it is nil. It gives them a while to end, and then calls End.
func (o *Orphans) Stop(request os.Signal, grace time.Duration) {
	const poll = 10 * time.Millisecond
	defer o.End()
	told := map[int]bool{}
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(poll) {
		running := false
		for _, pid := range children() {
			if slices.Contains(o.spared, pid) {
				continue
			}
			if number, ok := request.(unix.Signal); ok && !told[pid] {
				told[pid] = true
				_ = unix.Kill(pid, number) // End deals with one that refuses it
			}
			// Even one that has just ended counts, since its own children are now this process's.
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
			running = true
		}
		if !running {
			return
		}
	}
}

// End kills every child that this process has gained since AdoptOrphans, and all that
// they have started. So call it only while no command is meant to be running.
func (o *Orphans) End() {
	for again := true; again; {
		again = false
		for _, pid := range children() {
			// Until it is waited for, a child keeps its ID, so this can't hit a stranger.
			if slices.Contains(o.spared, pid) || unix.Kill(pid, unix.SIGKILL) != nil {
				continue
			}
			_, _ = unix.Wait4(pid, nil, 0, nil)
			again = true // its own children are now this process's
		}
	}
}

func children() (pids []int) {
	self := os.Getpid()
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && parentOf(pid) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}

// parentOf returns 0 for a process that has gone.
func parentOf(pid int) (parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The line is "pid (name) state parent ...", and the name may hold anything.
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	var state string
	_, _ = fmt.Sscan(string(afterName), &state, &parent)
	return parent
}
