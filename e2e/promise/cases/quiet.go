//go:build linux

package cases

import (
	"os"
	"runtime"
	"syscall"

	"github.com/presize-dev/presize/e2e/gauge"
	"github.com/presize-dev/presize/e2e/promise/usage"
)

// These cases go quiet between bursts of work, and must find all as they left it.

// liveBytes is their live heap, and so also the room that Go leaves for garbage.
const liveBytes = 16 * mib

// makeGarbage has every collection find the heap nearly full, even the one that Go starts after two quiet minutes.
// Go's scavenger keeps about as much as the last one found in use, so it has nothing to give back.
func makeGarbage() {
	const nearlyFull = liveBytes * 7 / 8
	usage.Churn(nearlyFull)
	for range 2 {
		runtime.GC()
		usage.Churn(nearlyFull)
	}
}

// LockResult is how things stand after the quiet.
type LockResult struct {
	IsHeld      bool
	Collections int
}

// LockFile locks a file and drops it, so that the next collection closes it, and the lock is lost.
var LockFile = gauge.Define("lock-file", func() LockResult {
	file, err := os.CreateTemp("", "lock")
	check(err)
	defer os.Remove(file.Name())
	check(file.Close())

	live := make([]byte, liveBytes)
	defer runtime.KeepAlive(live)
	makeGarbage()
	runtime.GC() // With this, the next is far off.
	if !tryLock(file.Name()) {
		panic("a new file is locked")
	}
	before := gauge.Collections()
	sleep()
	return LockResult{!tryLock(file.Name()), gauge.Collections() - before}
})

func tryLock(path string) bool {
	file, err := os.Open(path)
	check(err)
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// RepeatResult is the bytes that were faulted in by the first burst of work, and by the last.
type RepeatResult struct{ First, Last int }

// PeriodicJob makes garbage beside live data, and again after a pause.
var PeriodicJob = gauge.Define("periodic-job", func() (r RepeatResult) {
	live := make([]byte, liveBytes)
	defer runtime.KeepAlive(live)
	r.First = usage.Faulted(makeGarbage)
	sleep()
	r.Last = usage.Faulted(makeGarbage)
	return r
})

// PeriodicRequests has bursts of deep goroutines, none of which lasts. Some idle connections arrive in each pause.
var PeriodicRequests = gauge.Define("periodic-requests", func() (r RepeatResult) {
	burst := func() { runWave(16*mib, 64) }
	r.First = usage.Faulted(burst)
	for range 3 {
		for range 20 {
			go func() { <-make(chan struct{}) }()
		}
		sleep()
		r.Last = usage.Faulted(burst)
	}
	return r
})
