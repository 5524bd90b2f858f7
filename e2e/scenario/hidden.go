package scenario

import (
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/presize-dev/presize/e2e/gauge"
)

// These scenarios wait while they hold a strings.Builder that was returned by value, and so
// points at a dead frame. Then the memory that they might have left is given to the heap.

//go:noinline
func join(name []byte) strings.Builder {
	var b strings.Builder
	b.WriteString("session ")
	b.Write(name)
	return b
}

// describe returns a Builder whose dead frame is some KiB below the caller's.
//
//go:noinline
func describe(id, kib int) strings.Builder {
	var scratch [1000]byte
	if kib > 0 {
		return describe(id+int(scratch[id%len(scratch)]), kib-1)
	}
	return join(strconv.AppendInt(scratch[:0], int64(id), 10))
}

// garbage is only written, so that what is put there is on the heap.
var garbage []byte //nolint:unused

// collectAmongGarbage has the heap take any pages that stacks give up, and free them again.
func collectAmongGarbage() {
	gauge.AwaitOthers()
	for range 4 {
		for range 5000 {
			garbage = make([]byte, 1000)
		}
		gauge.Collect(1)
		gauge.Advance(time.Second)
	}
}

// HiddenResult counts the goroutines that found their Builder as it should be, of 3,000.
type HiddenResult struct{ Intact int }

// holdBuilders runs sessions that each call wait twice, and report whether their Builder is intact.
func holdBuilders(name string, session func(id int, wait func()) bool) gauge.Scenario[HiddenResult] {
	return gauge.Define(name, func() (r HiddenResult) {
		// Stock Go strands these pointers too, if it halves a stack while one is off the stack
		// or below the half. So the collections come only where this scenario asks for them.
		debug.SetGCPercent(-1)
		for range 3 {
			var mu sync.Mutex
			var sessions sync.WaitGroup
			gates := [2]chan struct{}{make(chan struct{}), make(chan struct{})}
			for id := range 1000 {
				sessions.Go(func() {
					waits := 0
					isIntact := session(id, func() { waits++; <-gates[waits-1] })
					mu.Lock()
					defer mu.Unlock()
					if isIntact {
						r.Intact++
					}
				})
			}
			for _, gate := range gates {
				collectAmongGarbage()
				close(gate)
			}
			sessions.Wait()
		}
		return r
	})
}

func isLabel(b *strings.Builder, id int) bool { return b.String() == "session "+strconv.Itoa(id) }

// HiddenOnStack keeps the Builder in a local. Its dead frame is below any slot.
var HiddenOnStack = holdBuilders("hidden-stack", func(id int, wait func()) bool {
	label := describe(id, 0)
	wait()
	wait()
	return isLabel(&label, id)
})

// HiddenFarDown has its dead frame below a stack of the smallest size.
var HiddenFarDown = holdBuilders("hidden-far", func(id int, wait func()) bool {
	label := describe(id, 1)
	wait()
	wait()
	return isLabel(&label, id)
})

var escaped struct {
	sync.Mutex
	last *strings.Builder
}

// HiddenOnHeap keeps the Builder where no move of a stack adjusts it.
var HiddenOnHeap = holdBuilders("hidden-heap", func(id int, wait func()) bool {
	label := new(strings.Builder)
	escaped.Lock()
	escaped.last = label
	escaped.Unlock()
	*label = describe(id, 0)
	wait()
	wait()
	defer label.Reset() // Stock Go frees the stack when the goroutine exits.
	return isLabel(label, id)
})

// HiddenInSend waits to send the Builder, which then outlives the sender's sleep on another stack.
var HiddenInSend = holdBuilders("hidden-send", func(id int, wait func()) bool {
	labels, verdict := make(chan strings.Builder), make(chan bool)
	go func() {
		wait()
		label := <-labels
		wait()
		verdict <- isLabel(&label, id)
	}()
	labels <- describe(id, 0)
	return <-verdict
})

// appendTo copies a Builder into a frame that is below any slot. Called twice at one depth, it has
// the address that the Builder remembers, so stock Go lets it write.
//
//go:noinline
func appendTo(earlier *strings.Builder, text string, calls int) strings.Builder {
	if calls > 0 {
		return appendTo(earlier, text, calls-1)
	}
	b := *earlier
	b.WriteString(text)
	return b
}

// HiddenCompared writes to the Builder again after each wait, which panics unless its hidden
// pointer has kept its depth.
var HiddenCompared = holdBuilders("hidden-compared", func(id int, wait func()) bool {
	var label strings.Builder
	for i, text := range []string{"session", " ", strconv.Itoa(id)} {
		if i > 0 {
			wait()
		}
		label = appendTo(&label, text, 5)
	}
	return isLabel(&label, id)
})

// HiddenByNeighbours has each Builder left on the heap by a goroutine that exits. In stock Go, those
// that still wait keep its stack's span from being freed.
var HiddenByNeighbours = gauge.Define("hidden-neighbours", func() HiddenResult {
	debug.SetGCPercent(-1)
	return leaveBuilders(func(int) {
		for range 3 {
			go func() { select {} }()
		}
	})
})

// HiddenInGaps has later goroutines leave the Builders. In stock Go they run in the gaps between sleepers.
var HiddenInGaps = gauge.Define("hidden-gaps", func() HiddenResult {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	leave := make(chan struct{})
	for range 4000 {
		go func() { select {} }()
		go func() { <-leave }()
	}
	gauge.AwaitOthers()
	close(leave)
	collectAmongGarbage()
	return leaveBuilders(func(int) {})
})

// HiddenBesideLeases is like HiddenByNeighbours, but the neighbours are from a site that has learnt a large size.
var HiddenBesideLeases = gauge.Define("hidden-beside", func() HiddenResult {
	debug.SetGCPercent(-1)
	neighbours, c := newSource(), newCrowd()
	neighbours.dive(100, 2)
	return leaveBuilders(func(id int) {
		if id%3 == 0 {
			c.add(1, neighbours.start)
		}
	})
})

// leaveBuilders has 3,000 goroutines each leave one on the heap and exit. It calls addNeighbours before it starts each.
func leaveBuilders(addNeighbours func(id int)) HiddenResult {
	labels, start := make([]strings.Builder, 3000), make(chan struct{})
	for id := range labels {
		addNeighbours(id)
		go func() { <-start; labels[id] = join(strconv.AppendInt(nil, int64(id), 10)) }()
	}
	close(start)
	collectAmongGarbage()
	return countIntact(labels)
}

func countIntact(labels []strings.Builder) (r HiddenResult) {
	for id := range labels {
		if isLabel(&labels[id], id) {
			r.Intact++
		}
	}
	return r
}

// HiddenInLargeStarts has Go start goroutines on 32 KiB. Some leave Builders and exit, and Go gives their stacks
// to goroutines from a site that has learnt more, which stay.
var HiddenInLargeStarts = gauge.Define("hidden-starts", func() HiddenResult {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	// A goroutine with this much in use is never shrunk, and enough of them set the size that Go starts with.
	stay := func() { gauge.Descend(22, func() { select {} }) }
	for range 300 {
		go stay()
	}
	gauge.AwaitOthers()
	gauge.Collect(1)
	heirs := newSource()
	heirs.dive(100, deepKiB)

	// Only a g that is reused gets that size, so the first round only makes them.
	labels := make([]strings.Builder, 16)
	for round := range 2 {
		gate := make(chan struct{})
		for id := range labels {
			go func() {
				if round == 1 {
					labels[id] = join(strconv.AppendInt(nil, int64(id), 10))
				}
				<-gate
			}()
		}
		gauge.AwaitOthers()
		close(gate)
		gauge.AwaitOthers()
	}
	for range labels {
		heirs.start(stay)
	}
	gauge.AwaitOthers()
	gauge.Collect(3)
	return countIntact(labels)
})

// HiddenAfterWaking has sleepers wake on spans that are new, leave Builders and exit. In stock Go, the sleepers
// beside them keep their spans from being freed.
var HiddenAfterWaking = gauge.Define("hidden-woken", func() HiddenResult {
	debug.SetGCPercent(-1)
	labels, alarm, gate := make([]strings.Builder, 3000), make(chan struct{}), make(chan struct{})
	for id := range labels {
		for range 3 {
			go func() { select {} }()
		}
		go func() {
			<-alarm
			labels[id] = join(strconv.AppendInt(nil, int64(id), 10))
			<-gate
		}()
	}
	collectAmongGarbage()
	close(alarm)
	gauge.AwaitOthers()
	close(gate)
	collectAmongGarbage()
	return countIntact(labels)
})

// hiddenAddress returns what a Builder remembers as its own address.
func hiddenAddress(b *strings.Builder) uintptr { return *(*uintptr)(unsafe.Pointer(b)) }

// GivenAway has a sleeper hand its Builder to a goroutine whose stack then grows. It counts
// the hidden pointers that were placeholders, and those that the growth changed.
var GivenAway = gauge.Define("hidden-given", func() (r struct{ Placeholders, Changed int }) {
	debug.SetGCPercent(-1)
	labels, gate := make(chan strings.Builder, 100), make(chan struct{})
	for id := range cap(labels) {
		go func() {
			label := describe(id, 20)
			<-gate
			labels <- label
		}()
	}
	// If a collection came first, Go's own shrinking would strand the pointers.
	gauge.SleepFor(time.Second)
	collectAmongGarbage()
	close(gate)
	for range cap(labels) {
		var receiver sync.WaitGroup
		receiver.Go(func() {
			label := <-labels
			before := hiddenAddress(&label)
			if before < uintptr(unsafe.Pointer(&gate)) {
				r.Placeholders++ // static data lies below the heap
			}
			if gauge.Descend(500, nil); hiddenAddress(&label) != before {
				r.Changed++
			}
		})
		receiver.Wait()
	}
	return r
})
