package stacks

import (
	"sync/atomic"
	"unsafe"
)

// This file lists all that stacks uses of package runtime. It is left out of the patch.

type (
	stack struct{ lo, hi uintptr }

	g struct {
		stack         stack
		stackguard0   uintptr
		m             *m
		sched         struct{ sp, pc, bp uintptr }
		stktopsp      uintptr
		gopc, startpc uintptr
		secret        int32
		presizeStack  State
	}

	m struct {
		curg       *g
		p          puintptr
		preemptoff string
	}

	p        struct{ mcache *mcache }
	puintptr uintptr
	mcache   struct{ presizeStacks Cache }
)

func (puintptr) ptr() *p { return nil }

var (
	fixedStack, stackGuard, stackNosplit, stackSystem, maxstacksize uintptr
	startingStackSize, gcphase, _GCoff                              uint32
	framepointer_enabled, raceenabled, msanenabled, asanenabled     bool
	gomaxprocs                                                      int32

	gcController struct {
		maxStackScan      atomic.Uint64
		addScannableStack func(*p, int64)
	}

	getg                                 func() *g
	isSystemGoroutine                    func(gp *g, fixed bool) bool
	cheaprand                            func() uint32
	stackalloc                           func(uint32) stack
	stackfree                            func(stack)
	copystack                            func(*g, uintptr)
	memmove                              func(to, from unsafe.Pointer, n uintptr)
	racemalloc, msanmalloc, asanunpoison func(unsafe.Pointer, uintptr)
)
