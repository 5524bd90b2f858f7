package hooks

import (
	"sync/atomic"
	"unsafe"
)

// This file lists all that the hooks use of package runtime, so that the
// compiler, vet and the linter can check them where they stand. It is left out
// of a patched runtime, and nothing calls the hooks outside of one.

type (
	stack struct{ lo, hi uintptr }
	gobuf struct{ sp, pc, bp uintptr }

	g struct {
		stack       stack
		stackguard0 uintptr
		m           *m
		sched       gobuf
		stktopsp    uintptr
		gopc        uintptr
		startpc     uintptr
		secret      int32
		presize     Goroutine
	}

	m struct {
		curg       *g
		p          puintptr
		preemptoff string
		throwing   uint32
		incgo      bool
	}

	p        struct{ mcache *mcache }
	puintptr uintptr
	mcache   struct{ presize Cache }

	gcControllerState struct {
		memoryLimit       atomic.Int64
		addScannableStack func(*p, int64)
	}
)

func (puintptr) ptr() *p { return nil }

var (
	fixedStack, stackGuard, stackNosplit, stackSystem, maxstacksize uintptr
	startingStackSize, throwTypeRuntime                             uint32
	framepointer_enabled, raceenabled, msanenabled, asanenabled     bool
	gomaxprocs                                                      int32

	debug        struct{ efence int32 }
	gcController gcControllerState

	getg                                 func() *g
	gogetenv                             func(string) string
	isSecureMode                         func() bool
	isSystemGoroutine                    func(gp *g, fixed bool) bool
	cheaprand                            func() uint32
	stackalloc                           func(uint32) stack
	stackfree                            func(stack)
	copystack                            func(*g, uintptr)
	memmove                              func(to, from unsafe.Pointer, n uintptr)
	racemalloc, msanmalloc, asanunpoison func(unsafe.Pointer, uintptr)
)
