package compare

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// chooseCPUs sets n of this process's CPUs apart from the rest.
func chooseCPUs(n int) (work, spare cpuSet, err error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, nil, err
	}
	if n < 1 || n > allowed.Count() {
		return nil, nil, fmt.Errorf("can't run on %d CPUs: there are %d", n, allowed.Count())
	}
	var all cpuSet
	for cpu := 0; len(all) < allowed.Count(); cpu++ {
		if allowed.IsSet(cpu) {
			all = append(all, cpu)
		}
	}
	return all[:n], all[n:], nil
}

// startOn starts cmd from a thread that is confined to some CPUs, which it inherits.
func startOn(cpus cpuSet, cmd *exec.Cmd) error {
	if len(cpus) == 0 {
		return cmd.Start()
	}
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with the goroutine
		err := unix.SchedSetaffinity(0, &set)
		if err == nil {
			err = cmd.Start()
		}
		done <- err
	}()
	return <-done
}

// A memoryWatch learns a child's peak resident memory, in bytes.
//
// The kernel gives that figure when the child ends. But it starts from the peak of
// this process, which the child was a copy of until its exec. So it is right only if
// it is higher than that. For a smaller child, the last of regular looks must do.
type memoryWatch struct {
	pid             string
	inherited, seen float64
}

func newMemoryWatch(pid int) *memoryWatch {
	return &memoryWatch{pid: strconv.Itoa(pid), inherited: peakOf("self")}
}

// look reports whether there is any need to look again.
func (w *memoryWatch) look() bool {
	w.seen = max(w.seen, peakOf(w.pid))
	return w.seen <= w.inherited
}

func (w *memoryWatch) peak(ended *os.ProcessState) float64 {
	kernels := float64(ended.SysUsage().(*syscall.Rusage).Maxrss) * 1024
	if kernels > w.inherited || w.seen > w.inherited {
		return kernels
	}
	return w.seen
}

// watchMemory returns how to learn a child's peak resident memory once it has ended.
func watchMemory(pid int) func(*os.ProcessState) float64 {
	w := newMemoryWatch(pid)
	stop := make(chan struct{})
	var looking sync.WaitGroup
	looking.Go(func() {
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		for again := true; again; {
			select {
			case <-ticker.C:
				again = w.look()
			case <-stop:
				return
			}
		}
	})
	return func(ended *os.ProcessState) float64 {
		close(stop)
		looking.Wait()
		return w.peak(ended)
	}
}

func peakOf(pid string) float64 { return statusBytes(pid, "VmHWM:") }

func residentMemory(pid int) float64 { return statusBytes(strconv.Itoa(pid), "VmRSS:") }

// statusBytes reads one of the sizes that the kernel gives for a process.
func statusBytes(pid, label string) float64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), label)
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes) // a process that has ended has no such line
	return kibibytes * 1024
}

// cpuTimeOf returns the seconds that a running process has used.
func cpuTimeOf(pid int) float64 {
	// This is how clock_getcpuclockid names the scheduler's own count.
	const schedulerClock = 2
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &used) // one that has ended has no clock
	return time.Duration(used.Nano()).Seconds()
}

func setPaused(c *child, isPaused bool) {
	if isPaused {
		c.signal(syscall.SIGSTOP)
	} else {
		c.signal(syscall.SIGCONT)
	}
}
