package stacks

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// Nobody knows how much of an assumed lease its goroutine has needed. So to cut it back to what
// is in use may leave less than stock Go would. The goroutine can want that back at any moment,
// so it is owed, for as long as stock Go could still have it.

// cutBytes is what all cuts owe.
var cutBytes atomic.Int64

// owesTooMuch reports whether new leases must be measured, and not assumed. A cut's debt is a guess,
// and one that is too high takes room from the heap for nothing. A measured lease never owes, so the
// debt can pass this share of the budget only by the leases that are in flight.
func owesTooMuch() bool { return cutBytes.Load() > int64(core.Budget()/4) }

// setCut records that the stack is of the class to, and that stock Go's is at most of the class from.
func (s *State) setCut(from, to class) {
	s.owe(-1)
	if from <= to {
		from, to = 0, 0
	}
	s.cutFrom, s.cutTo = from, to
	s.owe(1)
}

func (s *State) owe(sign int64) {
	if s.cutFrom != 0 {
		cutBytes.Add(sign * int64(s.cutFrom.size()-s.cutTo.size()))
		core.Owe(s.cutFrom.size(), sign*int64(s.cutFrom.size()))
		core.Owe(s.cutTo.size(), -sign*int64(s.cutTo.size()))
	}
}

// shrinkCut does to both sizes what a collection does to a stack in stock Go.
func (s *State) shrinkCut(used uintptr) {
	floor := config.floor.Load()
	from, to := classOf(halved(s.cutFrom.size(), used, floor)), classOf(halved(s.cutTo.size(), used, floor))
	if from != s.cutFrom {
		s.setCut(from, to)
	}
}

// halved returns the size that one collection leaves a stack at in stock Go.
func halved(size, used, floor uintptr) uintptr {
	if size > floor && used+stackNosplit < size/4 {
		return size / 2
	}
	return size
}
