package scenario

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/e2e/gauge"
)

// In these scenarios nothing is ever collected.

func packedNow() int { return readMetrics().Packed }

// Surveyed gives the memory that the limit counts for each of 20,000 goroutines before and during
// their sleep, and the bytes of stacks once all have woken.
var Surveyed = gauge.Define("surveyed", func() (r struct{ Awake, Asleep, Woken, Collections int }) {
	const n = 20000
	debug.SetGCPercent(-1)
	s := newSleepers(n)
	r.Awake = gauge.MappedBytes() / n
	gauge.SleepFor(time.Second)
	r.Asleep = gauge.MappedBytes() / n
	s.wakeAll()
	r.Woken, r.Collections = gauge.StackBytes(), gauge.Collections()
	return r
})

// LeasesSurveyed has 5,000 shallow goroutines start from a site that has learnt a large size.
// They are packed as they go, which ends their leases. It gives the bytes of stacks once all have woken.
var LeasesSurveyed = gauge.Define("leases-surveyed", func() (r struct{ Woken int }) {
	debug.SetGCPercent(-1)
	wake := make(chan struct{})
	for i := range 10_000 {
		go func() {
			if i%2 == 0 {
				gauge.Descend(40, nil)
				return
			}
			<-wake
			select {}
		}()
		runtime.Gosched()
		if i%100 == 0 {
			gauge.SleepFor(time.Second)
		}
	}
	close(wake)
	gauge.AwaitOthers()
	r.Woken = gauge.StackBytes()
	return r
})

var burstGap = flag.Duration("gap", 50*time.Millisecond, "between the messages of a burst")

// WokenByBursts sends each of 1,000 sleepers eight messages in a row after each of three long sleeps, with
// surveys between the messages. It counts their wakings from a slot.
var WokenByBursts = gauge.Define("woken-by-bursts", func() Metrics {
	debug.SetGCPercent(-1)
	s := newSleepers(1000)
	for range 3 {
		gauge.SleepFor(8 * time.Second)
		for range 8 {
			s.wakeAll()
			gauge.SleepFor(*burstGap)
		}
	}
	return readMetrics()
})

// Pinged wakes a twentieth of 5,000 sleepers each second. It gives by how much the memory that the limit counts
// varies over a round of that, which is what is released only to be faulted in again.
var Pinged = gauge.Define("pinged", func() (r struct{ Swing int }) {
	const period = 20
	debug.SetGCPercent(-1)
	s := newSleepers(5000)
	gauge.SleepFor(period * time.Second)
	for second := range 2 * period {
		before := gauge.MappedBytes()
		for i := range len(s.alarms) / period {
			s.wake(second%period*len(s.alarms)/period+i, 0)
		}
		gauge.AwaitOthers()
		if second >= period {
			r.Swing = max(r.Swing, gauge.MappedBytes()-before)
		}
		gauge.Advance(time.Second)
		gauge.Survey()
	}
	return r
})

// visitsMade is presize's count of the goroutines that it has looked at outside a collection.
//
//go:linkname visitsMade runtime.presizeSurveyVisitsMade
var visitsMade atomic.Int64

// FewAmongMany has 100 goroutines fall asleep beside 20,000 that have long been. It counts the visits
// that this takes, with two surveys and a reading of the metrics.
var FewAmongMany = gauge.Define("few-among-many", func() (r struct{ Visits int }) {
	debug.SetGCPercent(-1)
	fallAsleep := func(goroutines int) {
		for range goroutines {
			go func() { select {} }()
		}
		gauge.SleepFor(time.Second)
		gauge.Metric("/presize/stacks/notpacked:goroutines")
	}
	fallAsleep(20_000)
	before := visitsMade.Load()
	fallAsleep(100)
	r.Visits = int(visitsMade.Load() - before)
	return r
})

// MostLeave has nine in ten of 20,000 sleepers exit, and gives the stack memory of each that is left.
var MostLeave = gauge.Define("most-leave", func() (r struct{ BytesEach int }) {
	const n = 20000
	debug.SetGCPercent(-1)
	s := newSleepers(n)
	gauge.SleepFor(time.Second)
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(n)[n/10:] {
		close(s.alarms[i])
		runtime.Gosched()
	}
	gauge.SleepFor(time.Second)
	r.BytesEach = gauge.StackBytes() / (n / 10)
	return r
})

// NotPacked reads that metric as 100 ordinary goroutines sleep, and 10 that are too deep to be packed.
var NotPacked = gauge.Define("notpacked", func() (r struct{ Fresh, Surveyed, Woken int }) {
	debug.SetGCPercent(-1)
	read := func() int { return gauge.Metric("/presize/stacks/notpacked:goroutines") }
	s := newSleepers(100)
	for range 10 {
		go gauge.Descend(20, func() { select {} })
	}
	gauge.AwaitOthers()
	r.Fresh = read()
	gauge.Advance(time.Second)
	gauge.Survey()
	r.Surveyed = read()
	s.wakeAll()
	r.Woken = read()
	return r
})

// isSurveyPlanned is nil in stock Go.
//
//go:linkname isSurveyPlanned runtime.presizeSurveyIsPlanned
var isSurveyPlanned func() bool

// A QuietResult says whether a survey was planned for a few sleepers and for many, and how many of those were packed.
type QuietResult struct {
	PlannedForFew, PlannedForMany bool
	Packed, Collections           int
}

// Quiet runs on the real clock. First a few goroutines sleep, and then many do, until they are packed.
// Only a failure reaches its time limit.
var Quiet = gauge.Define("quiet", func() (r QuietResult) {
	gauge.UseRealClock()
	debug.SetGCPercent(-1)
	newSleepers(5)
	// sysmon plans a survey whenever it wakes or goes to sleep, so it does that while the program is idle.
	time.Sleep(50 * time.Millisecond)
	r.PlannedForFew = isSurveyPlanned()
	newSleepers(10000)
	for start := time.Now(); packedNow() < 10005 && time.Since(start) < 100*time.Second; {
		time.Sleep(50 * time.Millisecond)
		r.PlannedForMany = r.PlannedForMany || isSurveyPlanned()
	}
	r.Packed, r.Collections = packedNow(), gauge.Collections()
	return r
})

// Pinned has sleepers of 8 KiB, and a goroutine that can't be packed in each of their spans. It gives
// the bytes of stacks before and during their sleep.
var Pinned = gauge.Define("pinned", func() (r struct{ Awake, Asleep int }) {
	debug.SetGCPercent(-1)
	for i := range 8000 {
		go func() {
			if i%4 == 0 {
				gauge.Descend(5, func() { select {} })
			}
			gauge.Descend(5, nil)
			select {}
		}()
		runtime.Gosched()
	}
	gauge.AwaitOthers()
	r.Awake = gauge.StackBytes()
	gauge.SleepFor(time.Second)
	r.Asleep = gauge.StackBytes()
	return r
})

// LargeUnderLimit has 3,000 goroutines sleep with 7 KiB in use, on stacks of 32 KiB. It gives the heap's
// goal under a memory limit, before and after they are packed.
var LargeUnderLimit = gauge.Define("large-limit", func() (r struct{ GoalAwake, GoalAsleep, Packed int }) {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(400 << 20)
	for range 3000 {
		go func() {
			gauge.Descend(20, nil)
			gauge.Descend(7, func() { select {} })
		}()
	}
	gauge.AwaitOthers()
	r.GoalAwake = heapGoal()
	gauge.SleepFor(time.Second)
	r.GoalAsleep, r.Packed = heapGoal(), packedNow()
	return r
})

// Scattered has 20,000 sleepers wake in a random order. The nine tenths that are youngest exit, and the others
// never sleep again. It gives the bytes of stacks after some collections.
var Scattered = gauge.Define("scattered", func() (r struct{ Stacks int }) {
	debug.SetGCPercent(-1)
	const all, staying = 20_000, 2000
	alarms := make([]chan struct{}, all)
	for i := range alarms {
		alarms[i] = make(chan struct{})
		go func() {
			for range alarms[i] {
				continue
			}
		}()
		runtime.Gosched()
	}
	gauge.SleepFor(10 * time.Second)
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(all) {
		alarms[i] <- struct{}{}
		runtime.Gosched()
	}
	for _, alarm := range alarms[staying:] {
		close(alarm)
	}
	for range 4 {
		gauge.AwaitOthers()
		gauge.Collect(1)
		for _, alarm := range alarms[:staying] {
			alarm <- struct{}{}
		}
	}
	gauge.AwaitOthers()
	r.Stacks = gauge.StackBytes()
	return r
})
