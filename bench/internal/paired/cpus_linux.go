package paired

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// onCPUs calls start on a thread that is confined to n CPUs, as the processes
// that it starts then are.
func onCPUs(n int, start func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with the goroutine
		err := confine(n)
		if err == nil {
			err = start()
		}
		done <- err
	}()
	return <-done
}

func confine(n int) error {
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < n {
		return fmt.Errorf("%d CPUs are needed, and there are %d", n, allowed.Count())
	}
	for cpu := 0; chosen.Count() < n; cpu++ {
		if allowed.IsSet(cpu) {
			chosen.Set(cpu)
		}
	}
	return unix.SchedSetaffinity(0, &chosen)
}
