package stacks

import "github.com/presize-dev/presize/internal/rt/core"

// Mislead gives the site of a goroutine a random plan, with a start from 4 KiB to 64 KiB and a
// jump of up to 256 KiB. Half of them make a probe.
func Mislead(gp *g) {
	at, random := gp.presizeStack.site, cheaprand()
	if !core.IsHarsh || at == 0 {
		return
	}
	start, jump := 2+plan(random%5), 2+plan(random/5%7)
	misleading := plan(at)&tagMask | start | jump<<classBits | plan(random>>16)&probesStable
	sites.plans[uint32(at)%buckets*ways].Store(uint32(misleading))
}

// CheckStack checks a goroutine whose stack the caller owns.
func CheckStack(gp *g) {
	s := &gp.presizeStack
	if s.lease == 0 {
		core.Check(!IsInPool(gp.stack.lo), "only a goroutine with a lease is in the pool")
		core.Check(!s.is(idle|wasScanned), "a lease that has ended leaves no flag")
		return
	}
	size, visible := s.lease.size(), visibleSize(gp)
	core.Check(IsInPool(gp.stack.lo), "a lease is in the pool")
	core.Check(visible <= size && visible&(visible-1) == 0, "the visible stack is a size of Go's, within the lease")
	regions, mask := pool.pages.cover(gp.stack.hi-size-config.poolBase, size)
	core.Check((gp.stack.hi-config.poolBase)%size == 0, "the visible stack is the top of the lease")
	core.Check(regions[0].taken&regions[0].resident&mask == mask, "a lease is taken, and has not been released")
	if hasTwin(visible) {
		span := spanOf(*topOfTwin(gp) - 1)
		core.Check(span != nil && span.state.get() == mSpanManual && span.elemsize == visible,
			"a leased goroutine has the small stack that it would have in stock Go")
	}
}

// CheckGrowth is given the size that newstack has chosen, which the short cut must agree with.
func CheckGrowth(gp *g, size uintptr) {
	if size != visibleSize(gp) && size <= largestClass.size() {
		core.Check(size == grownSize(gp, frameBytes(gp.sched.pc)), "a stack grows to stock Go's size")
	}
}

// CheckMove runs as copystack is about to move a goroutine to a stack of some size.
func CheckMove(gp *g, size uintptr) {
	status := readgstatus(gp)
	core.Check(status&_Gscan != 0 || gp == getg().m.curg, "only the owner of a stack moves it")
	if core.Config.Pack {
		return
	}
	if visible := visibleSize(gp); size < visible {
		used := gp.stack.hi - gp.sched.sp + stackNosplit
		core.Check(size == visible/2 && used < visible/4, "a stack shrinks only where stock Go's would")
	} else {
		core.Check(status == _Gcopystack, "a stack grows only where stock Go's would")
	}
}

// CheckPool adds up all leases, with the world stopped. That takes time for every goroutine.
func CheckPool() {
	if !core.IsHarsh {
		return
	}
	var leased, idleLeases, taken, tallied int64
	forEachGRace(func(gp *g) {
		if s := &gp.presizeStack; s.lease != 0 {
			CheckStack(gp)
			leased += int64(s.lease.size())
			if s.is(idle) {
				idleLeases += int64(s.lease.size())
			}
		}
	})
	for _, pp := range allp {
		leased += int64(pp.mcache.presizeStacks.free.bytes)
		for _, bytes := range &pp.mcache.presizeStacks.idle {
			tallied += int64(bytes)
		}
	}
	for tally := range idleBytes {
		tallied += idleBytes[tally].Load()
	}
	for offset := uintptr(0); offset < pool.mapped.Load(); offset += regionSize {
		taken += int64(bytesOf(pool.pages.regions[offset/regionSize].taken))
	}
	core.Check(taken == leased, "all that is taken from the pool is a goroutine's or a P's")
	core.Check(taken == int64(core.Charged.Load()), "the metric has what is taken")
	core.Check(pool.mapped.Load() <= core.LargestBudget, "the pool is within the budget")
	core.Check(tallied == idleLeases, "the tallies add up to the idle leases")
}
