package compare

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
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

// watchMemory returns how to learn a child's peak resident memory once it has ended.
//
// The kernel's own figure starts at this process's peak, which the child had before
// its exec. For a child that stays below that, the last of regular looks must do.
func watchMemory(pid int) func(*os.ProcessState) float64 {
	inherited := peakOf("self")
	stop, last := make(chan struct{}), make(chan float64)
	go func() {
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		for seen := 0.0; ; {
			select {
			case <-ticker.C:
				if seen = max(seen, peakOf(fmt.Sprint(pid))); seen > inherited {
					ticker.Stop()
				}
			case <-stop:
				last <- seen
				return
			}
		}
	}()
	return func(state *os.ProcessState) float64 {
		close(stop)
		seen := <-last
		if exact := float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024; exact > inherited || seen > inherited {
			return exact
		}
		return seen
	}
}

func peakOf(pid string) (bytes float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &bytes) // one that has ended has none
	return bytes * 1024
}
