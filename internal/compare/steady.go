package compare

import (
	"slices"
	"time"
)

// This gives a load of one second ten looks in its last quarter, and costs too little to disturb it.
const steadyLookEvery = 25 * time.Millisecond

// watchSteadyMemory looks at a server's resident memory until the function that it
// returns is called. That gives the steady figure, in bytes.
func watchSteadyMemory(pid int) (stop func() float64) {
	stopped, steady := make(chan struct{}), make(chan float64)
	go func() {
		ticker := time.NewTicker(steadyLookEvery)
		defer ticker.Stop()
		var looks []float64
		for {
			select {
			case <-ticker.C:
				looks = append(looks, residentMemory(pid))
			case <-stopped:
				steady <- steadyOf(append(looks, residentMemory(pid)))
				return
			}
		}
	}()
	return func() float64 {
		close(stopped)
		return <-steady
	}
}

// steadyOf returns the median of the last quarter of some looks. By then start-up is
// over, and one look alone could fall anywhere in the collector's cycle.
func steadyOf(looks []float64) float64 {
	late := slices.Sorted(slices.Values(looks[len(looks)*3/4:]))
	return late[len(late)/2]
}
