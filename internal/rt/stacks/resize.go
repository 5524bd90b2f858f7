package stacks

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/metrics"
)

// GrowInPlace runs in newstack, for a goroutine on a lease, and reports whether it has grown the stack.
//
// It is a short cut past the costly part of newstack: decoding the function's frame sizes, and two
// changes of the goroutine's status. The goroutine counts as running, so no one else is reading its stack.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func GrowInPlace(gp *g) bool {
	s, size := &gp.presizeStack, grownSize(gp, frameBytes(gp.sched.pc))
	if size > s.lease.size() || size > maxstacksize {
		return false
	}
	freeTwin(gp)
	setStack(gp, gp.stack.hi, size)
	takeTwin(gp)
	s.peak = max(s.peak, classOf(size))
	s.setIdle(isMostlyHidden(s.lease, size))
	metrics.Count(metrics.Avoided, 1)
	return true
}

// frameBytes returns the most stack that the function at a pc uses.
func frameBytes(pc uintptr) uintptr {
	var uncached frameSize
	known := &uncached
	if c := localCache(); c != nil {
		known = &c.frames[uint64(pc)*core.Golden>>32%uint64(len(c.frames))]
	}
	if known.pc != pc {
		*known = frameSize{pc: pc}
		if f := findfunc(pc); f.valid() {
			known.bytes = uintptr(funcMaxSPDelta(f))
		}
	}
	return known.bytes
}

// grownSize returns the size that newstack would choose, for a function with a frame of some bytes.
func grownSize(gp *g, frame uintptr) uintptr {
	needed := gp.stack.hi - gp.sched.sp + frame + stackGuard
	size := 2 * visibleSize(gp)
	for size < needed && size <= largestClass.size() {
		size *= 2
	}
	return size
}

func isMostlyHidden(lease class, visible uintptr) bool { return visible <= lease.size()/4 }

// Grow stands in for copystack in newstack, which has checked size against the overflow limit.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Grow(gp *g, size uintptr) {
	var jump class
	// The runtime's tests force a move to the same size.
	if s := &gp.presizeStack; s.site != 0 && size > visibleSize(gp) {
		jump = s.outgrow(size)
		// In stock Go, a hidden pointer to a large stack that is freed can survive because the next takes
		// its place. The next may now be a lease, so this one is too, even if that saves no copy.
		jump = max(jump, min(classOf(size), config.largest))
	}
	relocate(gp, size, jump)
}

// outgrow notes that a goroutine must be copied to have size bytes, and returns the lease that may make
// this its last copy.
func (s *State) outgrow(size uintptr) (jump class) {
	// A size above maxstack teaches nothing. A goroutine that gets there with one huge frame
	// would only outgrow the largest start at once.
	if need := classOf(size); need <= config.largest && need > s.peak {
		s.peak = need
		s.flags |= outgrew
		return sites.lookup(s.site).jump()
	}
	// A goroutine that has been deeper before is likely to go there again.
	return s.peak
}

// Move stands in for copystack wherever a stack is not growing, and ends any lease.
//
//runtime:systemstack
//runtime:nowritebarrierrec
//go:noinline
func Move(goroutine unsafe.Pointer, size uintptr) { relocate((*g)(goroutine), size, 0) }

// relocate has Go copy gp to a stack of size bytes. That is the top of a lease of the class jump, if
// one is worth having and can be had, and otherwise a stack of Go's.
func relocate(gp *g, size uintptr, jump class) {
	s := &gp.presizeStack
	oldLease, oldTop := s.lease, gp.stack.hi
	if oldLease != 0 {
		freeTwin(gp)
		s.tellPacer(visibleSize(gp))
		s.setIdle(false)
		s.lease = 0
		s.flags &^= wasScanned
	}
	if isWorthLeasing(jump, size) {
		if hi := takeLease(s.site, jump); hi != 0 {
			core.CopyInto(hi-size, hi)
			s.lease, s.paced = jump, classOf(size)
			s.setIdle(isMostlyHidden(jump, size) || jump.size() == size)
		}
	}
	copystack(gp, size)
	if s.lease != 0 {
		takeTwin(gp)
	}
	if oldLease != 0 {
		giveBack(oldTop, oldLease)
	}
}
