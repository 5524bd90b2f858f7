package scenario

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// sleepFor has two collections see the waits that have begun, some time apart by the stopped clock.
func sleepFor(d time.Duration) {
	gauge.AwaitOthers()
	gauge.Collect(1)
	gauge.Advance(d)
	gauge.Collect(1)
}

// sleepers are goroutines that went deep once, and then wait.
type sleepers struct {
	alarms []chan int
	moves  chan int
}

func newSleepers(n int) *sleepers {
	s := &sleepers{alarms: make([]chan int, n), moves: make(chan int)}
	for i := range s.alarms {
		s.start(i)
	}
	return s
}

func (s *sleepers) start(i int) {
	s.alarms[i] = make(chan int)
	go sleeper(s.alarms[i], s.moves)
	s.wake(i, 5)
}

//go:noinline
func sleeper(alarm <-chan int, moves chan<- int) {
	for kib := range alarm {
		moves <- gauge.Descend(kib, nil)
	}
}

// wake makes a sleeper dive, and returns how often its stack moved on the way down.
func (s *sleepers) wake(i, kib int) int {
	s.alarms[i] <- kib
	return <-s.moves
}

func (s *sleepers) wakeAll() {
	for i := range s.alarms {
		s.wake(i, 0)
	}
}

func (s *sleepers) bytesEach() int { return gauge.StackBytes() / len(s.alarms) }

// Sleep gives the stack memory of each goroutine before and during its sleep, and the most that
// they take together as they wake in any order.
var Sleep = gauge.Define("sleep", func() (r struct{ Awake, Asleep, Peak int }) {
	const n = 20000
	debug.SetGCPercent(-1)
	s := newSleepers(n)
	gauge.Collect(3)
	r.Awake = s.bytesEach()
	sleepFor(time.Second)
	r.Asleep = s.bytesEach()
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(n) {
		s.wake(i, 0)
		if i%100 == 0 {
			r.Peak = max(r.Peak, gauge.StackBytes())
		}
	}
	return r
})

// SleepAndDive gives the most moves that a deep call takes after a sleep, among 100 goroutines.
var SleepAndDive = gauge.Define("sleep-dive", func() (r struct{ MostMoves int }) {
	const n = 100
	s := newSleepers(n)
	for i := range n {
		s.wake(i, deepKiB)
	}
	gauge.Collect(6)
	sleepFor(time.Second)
	for i := range n {
		r.MostMoves = max(r.MostMoves, s.wake(i, deepKiB))
	}
	return r
})

// Churn replaces a tenth of the sleepers at a time. It gives the memory that each then takes,
// and all that is left once they have ended.
var Churn = gauge.Define("churn", func() (r struct{ BytesEach, BytesLeft int }) {
	const n = 10000
	s := newSleepers(n)
	random := rand.New(rand.NewPCG(1, 0))
	for range 30 {
		for range n / 10 {
			i := random.IntN(n)
			close(s.alarms[i])
			s.start(i)
		}
		gauge.Collect(1)
	}
	gauge.Collect(2)
	r.BytesEach = s.bytesEach()
	for _, alarm := range s.alarms {
		close(alarm)
	}
	awaitGoroutines(1)
	gauge.Collect(2)
	r.BytesLeft = gauge.StackBytes()
	return r
})

// ShortSleeps gives the memory that each goroutine takes in two sleeps of a second, and then in one of ten.
var ShortSleeps = gauge.Define("short-sleeps", func() (r struct{ First, Second, Long int }) {
	s := newSleepers(2000)
	gauge.Collect(3)
	measure := func(d time.Duration) int {
		defer s.wakeAll()
		sleepFor(d)
		return s.bytesEach()
	}
	r.First, r.Second, r.Long = measure(time.Second), measure(time.Second), measure(10*time.Second)
	return r
})

// Inspect counts the goroutines that a traceback shows, of 500 that sleep, and the entries for
// all 500 in a goroutine profile.
var Inspect = gauge.Define("inspect", func() (r struct{ BytesEach, InTraceback, InProfile int }) {
	s := newSleepers(500)
	sleepFor(time.Second)
	r.BytesEach = s.bytesEach()
	traceback := make([]byte, 1<<20)
	traceback = traceback[:runtime.Stack(traceback, true)]
	r.InTraceback = bytes.Count(traceback, []byte(SleeperInTraceback))
	var profile strings.Builder
	must(0, pprof.Lookup("goroutine").WriteTo(&profile, 1))
	r.InProfile = strings.Count(profile.String(), "\n500 @")
	runtime.KeepAlive(s)
	return r
})

// SleeperInTraceback is how the entry of a sleeper begins, after the number of its goroutine.
const SleeperInTraceback = "[chan receive]:\ngithub.com/presize-dev/presize/e2e/scenario.sleeper(0x"

// Deadlock must crash, with 500 goroutines asleep.
var Deadlock = gauge.Define("deadlock", func() struct{} {
	newSleepers(500)
	sleepFor(time.Second)
	select {}
})
