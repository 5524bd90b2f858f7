package hooks

import "github.com/presize-dev/presize/internal/rtpatch/sizing"

// Grow stands in for copystack in newstack, which has checked size against the
// overflow limit.
func Grow(gp *g, size uintptr) {
	s := &gp.presize
	// The runtime's tests force a move to the same size.
	if s.site == 0 || size == visibleSize(gp) {
		surrender(gp)
		copystack(gp, size)
		return
	}
	if s.is(shrunk) {
		s.flags |= busy
	}
	record := classOf(size) > s.peak
	s.peak = max(s.peak, classOf(size))

	if size <= wholeSize(gp) {
		show(gp, size)
		if s.reserve == 0 {
			s.idle = 0
			// With room to spare the lease runs on, so that the stack can go
			// back to a cache with no shared write.
			if config.tight.Load() {
				endLease(gp)
			}
		}
		return
	}

	surrender(gp)
	s.idle = 0
	if record {
		s.flags |= outgrew
		s.age = 0
	}
	if s.is(jumped) || !jump(gp, size) {
		copystack(gp, size)
	}
}

// jump tries to make this copy gp's last, by leasing what others from its site
// went on to need. All above size stays in reserve.
func jump(gp *g, size uintptr) bool {
	class := allowed(sites.Lookup(gp.presize.site).Jump())
	c := localCache()
	if class.Size() <= size || c == nil {
		return false
	}
	if c.copyTarget = c.lease(class); c.copyTarget.lo == 0 {
		return false
	}
	copystack(gp, class.Size())
	gp.presize.lease = class
	gp.presize.flags |= jumped
	show(gp, size)
	return true
}

// Scanned runs when a collection finds used bytes on gp's stack. gp may be in a
// system call, so the stack must stay as it is.
func Scanned(gp *g, used uintptr) {
	s := &gp.presize
	if s.flags&^Unstarted == 0 {
		return
	}
	tellPacer(gp)
	if used+stackGuard > wholeSize(gp)/2 {
		endLease(gp)
	}
	// A goroutine that may never exit teaches once it has outlived a whole
	// cycle. Any sooner, and requests caught on their way down would.
	if s.is(probe | outgrew) {
		if s.age++; s.age == 2 {
			teach(gp)
		}
	}
}

// Shrink runs in shrinkstack, once it is safe to move gp's stack. It reports
// whether it has dealt with it, leaving nothing for shrinkstack to do.
//
// What gp sees shrinks as in stock Go. The memory behind it follows when
// sizing.Keep runs out of patience, and then catches up in one copy.
func Shrink(gp *g) (done bool) {
	s := &gp.presize
	floor := config.floor.Load()
	size := visibleSize(gp)
	if s.site == 0 || s.is(Unstarted) {
		return size <= floor
	}

	used := gp.stack.hi - gp.sched.sp
	switch {
	case s.is(blind):
		// Halving would leave an idle goroutine larger than stock Go ever made it.
		s.flags &^= blind
		size = min(size, sizing.Fit(used+stackGuard, floor))
	case size > floor && used+stackNosplit < size/4:
		size /= 2
	}
	if size == wholeSize(gp) {
		endLease(gp)
		return true
	}

	s.flags |= shrunk
	s.idle++
	if keep(gp) {
		show(gp, size)
		return true
	}
	s.flags &^= busy
	s.idle = 0
	surrender(gp)
	copystack(gp, size)
	return true
}

func keep(gp *g) bool {
	s := &gp.presize
	ok, mustLease := sizing.Keep(s.idle, s.is(busy), s.lease != 0, config.tight.Load())
	// runtime/secret erases only the part of a stack that it can see.
	if !ok || gp.secret > 0 {
		return false
	}
	if mustLease && s.lease == 0 {
		// A cache has no class for a larger stack.
		if wholeSize(gp) > sizing.LargestClass.Size() || !charge(wholeSize(gp)) {
			return false
		}
		s.lease = classOf(wholeSize(gp))
	}
	return true
}
