package stacks

import "unsafe"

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
		presizeStack  State
	}

	m struct {
		curg       *g
		p          puintptr
		preemptoff string
	}

	mspan struct {
		state    struct{ get func() uint8 }
		elemsize uintptr
	}

	p        struct{ mcache *mcache }
	puintptr uintptr
	mcache   struct{ presizeStacks Cache }
	mutex    struct{}
	funcInfo struct{ valid func() bool }
)

func (puintptr) ptr() *p { return nil }

const (
	fixedStack, stackGuard, stackNosplit                 = 2048, 928, 800
	_NumStackOrders, _StackCacheSize                     = 4, 32 << 10
	_Gcopystack, _Gscan, mSpanManual, lockRankStackLarge = 8, 0x1000, 2, 1
)

var (
	GOOS                              string
	maxstacksize, physPageSize        uintptr
	startingStackSize                 uint32
	framepointer_enabled, msanenabled bool
	gomaxprocs                        int32
	allp                              []*p

	gcController struct{ addScannableStack func(*p, int64) }

	memstats struct {
		stacks_sys struct{ add func(int64) }
		heapStats  struct {
			acquire func() *struct{ committed, inStacks int64 }
			release func()
		}
	}

	getg                         func() *g
	readgstatus                  func(*g) uint32
	forEachGRace                 func(func(*g))
	isSystemGoroutine            func(gp *g, fixed bool) bool
	systemstack                  func(func())
	throw                        func(string)
	cheaprand                    func() uint32
	nanotime                     func() int64
	findfunc                     func(pc uintptr) funcInfo
	funcMaxSPDelta               func(funcInfo) int32
	spanOf                       func(address uintptr) *mspan
	stackalloc                   func(uint32) stack
	stackfree                    func(stack)
	copystack                    func(*g, uintptr)
	memmove                      func(to, from unsafe.Pointer, n uintptr)
	alignUp, alignDown           func(n, alignment uintptr) uintptr
	lockInit                     func(*mutex, int)
	lock, unlock, assertLockHeld func(*mutex)

	sysReserve                           func(hint unsafe.Pointer, bytes uintptr, name string) unsafe.Pointer
	sysMapOS                             func(start unsafe.Pointer, bytes uintptr, name string)
	sysUsed                              func(start unsafe.Pointer, bytes, fresh uintptr)
	sysUnused, sysNoHugePage, msanmalloc func(start unsafe.Pointer, bytes uintptr)
)
