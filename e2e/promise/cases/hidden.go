//go:build linux

package cases

import (
	"runtime"
	"strings"

	"github.com/presize-dev/presize/e2e/gauge"
)

// In these cases, short requests each leave a strings.Builder on the heap, with its hidden pointer into their
// stack. The collector crashes if that is aimed at free memory. On one P, stock Go survives: connections start
// in turn with the requests, and stay, so that each span of stacks has one that is in use.

// LabelsOfLargeStacks has the requests come from a site that has learnt a stack as large as a span.
var LabelsOfLargeStacks = gauge.Define("labels-of-large-stacks", func() int { return leaveLabels(request, 20) })

// LabelsBesideLeases has the connections come from a site that has learnt their depth. On stacks from
// the pool, they keep no span in use.
var LabelsBesideLeases = gauge.Define("labels-beside-leases", func() int { return leaveLabels(connection, waitKiB) })

type role int

const (
	connection role = iota
	request
)

//go:noinline
func newLabel() strings.Builder {
	var label strings.Builder
	label.Grow(0)
	return label
}

// leaveLabels first has some goroutines of one role go to a depth and end. It returns the count of labels.
func leaveLabels(learnt role, learntKiB int) int {
	// The requests at either edge leave no label, since their spans may have no connection.
	const teachers, pairs, edge = 100, 400, 50
	labels := make([]strings.Builder, pairs)
	arrived := make(chan struct{})
	ends := [...]chan struct{}{connection: make(chan struct{}), request: make(chan struct{})}
	live := func(r role, i int) {
		if i < 0 {
			gauge.Descend(learntKiB, nil)
			arrived <- struct{}{}
			return
		}
		// Four such stacks share a span, and Go doesn't shrink them.
		gauge.Descend(waitKiB, func() {
			if r == request && i >= edge && i < pairs-edge {
				labels[i] = newLabel()
			}
			arrived <- struct{}{}
			<-ends[r]
		})
	}
	for i := -teachers; i < pairs; i++ {
		if i >= 0 || learnt == connection {
			go live(connection, i)
			<-arrived
		}
		if i >= 0 || learnt == request {
			go live(request, i)
			<-arrived
		}
	}
	close(ends[request])
	gauge.AwaitOthers()
	gauge.Collect(4)
	runtime.KeepAlive(labels)
	return pairs - 2*edge
}

// LabelBeforeLeases has a goroutine from a new site leave a label from a large stack. In stock Go, a worker
// then takes the place of that stack. The workers' site has learnt their depth, so here they get leases.
var LabelBeforeLeases = gauge.Define("label-before-leases", func() int {
	const depthKiB = 24
	labels := make([]strings.Builder, 1)
	for _, isLast := range []bool{false, true} {
		if isLast {
			go gauge.Descend(depthKiB, func() { labels[0] = newLabel() })
			gauge.AwaitOthers()
		}
		end := make(chan struct{})
		for range 64 {
			go gauge.Descend(depthKiB, func() { <-end })
			gauge.AwaitOthers()
		}
		if !isLast {
			close(end)
			gauge.AwaitOthers()
		}
		gauge.Collect(4)
	}
	return len(labels) + labels[0].Len()
})
