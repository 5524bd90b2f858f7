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
	gobuf struct{ sp, pc, lr, bp uintptr }

	g struct {
		stack       stack
		stackguard0 uintptr
		m           *m
		sched       gobuf
		stktopsp    uintptr
		goid        uint64
		gopc        uintptr
		startpc     uintptr
		secret      int32
		presize     Goroutine
	}

	m struct {
		curg       *g
		p          puintptr
		preemptoff string
		locks      int32
		throwing   uint32
		incgo      bool
	}

	p struct {
		mcache    *mcache
		schedtick uint32
	}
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

// For slices and maps.

type (
	_type struct{ Size_ uintptr }
	mspan struct {
		objIndex         func(address uintptr) uintptr
		markBitsForIndex func(uintptr) interface{ isMarked() bool }
	}
)

var (
	spanOfHeap   func(address uintptr) *mspan
	nextslicecap func(newLen, oldCap int) int
	roundupsize  func(size uintptr, noscan bool) uintptr
)

// For recording and tracing.

type (
	mutex    struct{}
	funcInfo struct {
		valid func() bool
		datap *struct{ text uintptr }
	}
	srcFunc struct{ name func() string }

	unwinder struct {
		frame struct{ pc uintptr }
		init  func(*g, uint8)
		valid func() bool
		next  func()
		symPC func() uintptr
	}

	inlineFrame    struct{ valid func() bool }
	inlineUnwinder struct {
		next     func(inlineFrame) inlineFrame
		srcFunc  func(inlineFrame) srcFunc
		fileLine func(inlineFrame) (string, int)
	}
)

var (
	GOARCH, buildVersion              string
	argslice                          []string
	usesLR                            bool
	unwindSilentErrors                uint8
	_O_CREAT, _PROT_READ, _PROT_WRITE int32

	sched    struct{ npidle atomic.Int32 }
	memstats struct{ other_sys uint64 }

	systemstack       func(func())
	lock, unlock      func(*mutex)
	getfp             func() uintptr
	nanotime          func() int64
	rand              func() uint64
	findfunc          func(pc uintptr) funcInfo
	funcname          func(funcInfo) string
	funcMaxSPDelta    func(funcInfo) int32
	newInlineUnwinder func(f funcInfo, pc uintptr) (inlineUnwinder, inlineFrame)
	sysAlloc          func(size uintptr, stat *uint64, name string) unsafe.Pointer
	open              func(name *byte, mode, perm int32) int32
	closefd           func(int32) int32
	write, write1     func(fd uintptr, p unsafe.Pointer, n int32) int32
	mmap              func(addr unsafe.Pointer, n uintptr, prot, flags, fd int32, off uint32) (unsafe.Pointer, int)
)
