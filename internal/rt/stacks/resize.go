package stacks

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/observe"
)

// Grow stands in for copystack in newstack, which has checked size against the
// overflow limit.
func Grow(gp *g, size uintptr) {
	s := &gp.presizeStack
	// The runtime's tests force a move to the same size.
	if s.site == 0 || size == visibleSize(gp) {
		copystack(gp, size)
		return
	}
	// A size above maxstack teaches nothing. A goroutine that gets there with one huge frame
	// would only outgrow the largest start at once.
	canBeLearnt := classOf(size) <= config.largest
	newPeak := canBeLearnt && classOf(size) > s.peak
	if newPeak {
		s.peak = classOf(size)
	}
	if s.is(shrunk) {
		s.flags |= busy
		s.setCut(s.cutFrom, classOf(size))
	}

	whole := wholeSize(gp)
	if size < whole {
		show(gp, size)
		return
	}
	endLease(gp)
	s.age = 0
	if size == whole {
		return
	}

	// A goroutine that has been deeper before is likely to go there again.
	target := s.peak
	if newPeak {
		s.flags |= outgrew
		target = planOf(s.site).jump()
	}
	if !jump(gp, size, allowed(target)) {
		copystack(gp, size)
	}
}

// jump tries to make this copy gp's last, by moving it to a leased stack of the
// target class. Only size bytes of that are visible.
func jump(gp *g, size uintptr, target class) bool {
	c := localCache()
	if target.size() <= size || c == nil {
		return false
	}
	leased := c.lease(target)
	if leased.lo == 0 {
		return false
	}
	observe.Count(observe.Doublings, doublings(size, target.size()))
	core.CopyInto(leased.lo, leased.hi)
	copystack(gp, target.size())
	gp.presizeStack.lease = target
	show(gp, size)
	return true
}

// Scanned runs when a collection finds used bytes on gp's stack. gp may be in a
// system call, so the stack must stay as it is.
func Scanned(gp *g, used uintptr) {
	s := &gp.presizeStack
	if s.flags&^Unstarted == 0 {
		return
	}
	tellPacer(gp)
	if s.cutFrom != 0 {
		s.shrinkCut(used)
	}
	s.age = min(s.age, longestIdle) + 1
	if size := visibleSize(gp); size == wholeSize(gp) && used+stackGuard > size/2 {
		endLease(gp)
	}
	// A goroutine that may never exit gives its sample once it has outlived a whole cycle.
	// Any sooner, and requests that are caught on their way down would give too small a one.
	if s.is(probe|outgrew) && (s.age >= 2 || s.is(busy)) {
		giveSample(gp)
	}
}

// Shrink runs in shrinkstack, once it is safe to move gp's stack. It reports
// whether it has dealt with it, leaving nothing for shrinkstack to do.
//
// The visible stack shrinks as in stock Go. The memory follows, in one copy, when
// the goroutine may keep it no longer.
func Shrink(gp *g) (done bool) {
	s := &gp.presizeStack
	floor, size := config.floor.Load(), visibleSize(gp)
	if s.site == 0 || s.is(Unstarted) {
		return size <= floor
	}
	if s.lease != 0 && !core.MayMoveWaiter() {
		return true
	}

	used := gp.stack.hi - gp.sched.sp
	if largestInStock := halved(size, used, floor); s.is(assumed) {
		// Halving would leave an idle goroutine larger than stock Go ever made it.
		size = cut(gp, largestInStock)
	} else {
		size = largestInStock
	}
	if size == wholeSize(gp) {
		endLease(gp)
		return true
	}

	s.flags |= shrunk
	if keep(gp) {
		show(gp, size)
		return true
	}
	s.flags &^= busy
	copystack(gp, size)
	return true
}

// cut returns the size that an assumed lease is cut back to, and owes the rest of stock Go's.
func cut(gp *g, largestInStock uintptr) (size uintptr) {
	s := &gp.presizeStack
	size = min(visibleSize(gp), fit(gp.stack.hi-gp.sched.sp+stackGuard, config.floor.Load()))
	s.flags &^= assumed
	s.setCut(classOf(largestInStock), classOf(size))
	return size
}

// Sleeping is for packing, which has the scan bit of a g and is about to move it. Afterwards
// its visible stack is no larger than stock Go's, whether or not a collection has seen it.
func Sleeping(goroutine unsafe.Pointer) {
	gp := (*g)(goroutine)
	if !gp.presizeStack.is(assumed) {
		return
	}
	show(gp, cut(gp, visibleSize(gp)))
	gp.presizeStack.flags |= shrunk
	if owesTooMuch() {
		config.measuring.Store(true)
	}
}

// IsLeased reports whether the stack of a g is.
func IsLeased(goroutine unsafe.Pointer) bool { return (*g)(goroutine).presizeStack.lease != 0 }

// GiveUpLease follows Sleeping, for a sleeper that is too deep to be packed. It leaves it with only its
// visible stack.
func GiveUpLease(goroutine unsafe.Pointer) {
	gp := (*g)(goroutine)
	if size := visibleSize(gp); size < wholeSize(gp) {
		copystack(gp, size)
	} else {
		endLease(gp)
	}
}

// keep reports whether gp may keep more stack than stock Go would leave it. If so,
// that stack is leased.
func keep(gp *g) bool {
	s := &gp.presizeStack
	// runtime/secret erases only the part of a stack that it can see.
	if gp.secret > 0 || !worthKeeping(s.age, s.is(busy), s.lease != 0) {
		return false
	}
	// The second half of the budget is for new goroutines, which gain more from it.
	spare := core.Budget() / 2
	if s.lease != 0 {
		return core.Charged() <= spare
	}
	whole, c := classOf(visibleSize(gp)), localCache()
	if visibleSize(gp) > largestClass.size() || c == nil {
		return false
	}
	if core.Charged()+whole.cost() > spare || !c.charge(whole.cost()) {
		return false
	}
	s.lease = whole
	return true
}
