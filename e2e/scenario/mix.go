package scenario

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"

	"github.com/presize-dev/presize/e2e/gauge"
)

// A team is long-lived goroutines from one site, which each dive when told to.
type team struct {
	source  *source
	members []chan int
	done    chan struct{}
}

func (t *team) hire(n, kib int) {
	for range n {
		jobs := make(chan int)
		t.members = append(t.members, jobs)
		t.source.start(func() {
			for kib := range jobs {
				gauge.Descend(kib, nil)
				t.done <- struct{}{}
			}
		})
		jobs <- kib
		<-t.done
	}
}

// wake makes one member in every few dive, from the first on.
func (t *team) wake(first, every, kib int) {
	for i := first; i < len(t.members); i += every {
		t.members[i] <- kib
		<-t.done
	}
}

func (t *team) dismiss() {
	for _, jobs := range t.members {
		others := runtime.NumGoroutine() - 1
		close(jobs)
		awaitGoroutines(others)
	}
	t.members = nil
}

// visit runs n short-lived goroutines from the team's site.
func (t *team) visit(n, kib int) {
	others := runtime.NumGoroutine()
	for range n {
		t.source.dive(1, kib)
		awaitGoroutines(others)
	}
}

// awaitGoroutines waits until only n are left. The order in which goroutines end decides how
// later stacks lie in their spans. Left to the scheduler, it makes two runs of stock Go differ
// by up to 1 MiB.
func awaitGoroutines(n int) {
	for runtime.NumGoroutine() > n {
		runtime.Gosched()
	}
}

// Mix takes steps that the seed draws, and gives the stack memory after each. It collects
// only when it chooses to, so that two builds see the same collections.
var Mix = gauge.Define("mix", func() (stackBytes [120]int) {
	debug.SetGCPercent(-1)
	random := rand.New(rand.NewPCG(*gauge.Seed, 3))
	var teams [3]team
	for i := range teams {
		teams[i] = team{source: newSource(), done: make(chan struct{})}
	}
	for step := range stackBytes {
		t := &teams[random.IntN(len(teams))]
		kib := []int{0, 5, 20, deepKiB}[random.IntN(4)]
		switch choice := random.IntN(20); {
		case choice < 3:
			t.visit(500, kib)
		case choice < 6:
			t.hire(random.IntN(600)**gauge.Scale, kib)
		case choice < 13:
			t.wake(random.IntN(3), 1+random.IntN(3), kib)
		case choice < 19:
			gauge.Collect(1)
		default:
			t.dismiss()
		}
		stackBytes[step] = gauge.StackBytes()
	}
	return stackBytes
})
