package observe

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/stacks"
)

// This file lists all that observe uses of package runtime. It is left out of the patch.
// The tests give its functions bodies, and so stand in for the runtime.

type (
	g struct {
		stack           struct{ lo, hi uintptr }
		m               *m
		sched           struct{ sp, pc, lr, bp uintptr }
		goid            uint64
		gopc, startpc   uintptr
		presizeStack    stacks.State
		presizeObserved State
		calls           []uintptr // its call stack, which only a test has
	}

	m struct {
		curg  *g
		p     puintptr
		locks int32
	}

	p struct {
		schedtick uint32
		mcache    *mcache
	}

	mcache struct {
		memProfRate int
		nextSample  int64
	}

	memRecord struct {
		active         struct{ allocs, frees uintptr }
		presizeSamples Samples
	}

	puintptr   uintptr
	mutex      struct{}
	sysMemStat struct{ add func(int64) }

	funcInfo struct{ valid func() bool }
	srcFunc  struct{ name func() string }

	unwinder struct {
		frame struct{ pc uintptr }
		calls []uintptr // the rest of the call stack, which only a test has
	}

	inlineFrame    struct{ valid func() bool }
	inlineUnwinder struct {
		next     func(inlineFrame) inlineFrame
		srcFunc  func(inlineFrame) srcFunc
		fileLine func(inlineFrame) (string, int)
	}
)

func (pp puintptr) ptr() *p { return (*p)(unsafe.Add(nil, pp)) }

func (u *unwinder) init(gp *g, _ uint8) { u.moveTo(gp.calls) }
func (u *unwinder) next()               { u.moveTo(u.calls[1:]) }
func (u *unwinder) valid() bool         { return len(u.calls) > 0 }
func (u *unwinder) symPC() uintptr      { return u.frame.pc }

func (u *unwinder) moveTo(calls []uintptr) {
	u.calls = calls
	if u.valid() {
		u.frame.pc = calls[0]
	}
}

const lockRankLeafRank = 1000

const _O_CREAT, _PROT_READ, _PROT_WRITE, _MAP_FIXED, _MAP_ANON, _MAP_PRIVATE = 1, 2, 4, 8, 16, 32

var (
	GOARCH, buildVersion         string
	argslice                     []string
	usesLR, framepointer_enabled bool
	unwindSilentErrors           uint8
	disableMemoryProfiling       bool
	MemProfileRate               int
	gomaxprocs                   int32
	allp                         []*p

	sched struct{ npidle atomic.Int32 }
	work  struct {
		heap1    uint64
		cpuStats struct{ TotalTime, IdleTime int64 }
	}
	memstats     struct{ other_sys sysMemStat }
	gcController struct {
		mappedReady  atomic.Uint64
		maxStackScan atomic.Uint64
		heapMarked   uint64
	}

	getg              func() *g
	systemstack       func(func())
	lock, unlock      func(*mutex)
	lockInit          = func(*mutex, int) {}
	nextSample        func() int64
	nanotime          func() int64
	rand              func() uint64
	cheaprand         func() uint32
	findfunc          func(pc uintptr) funcInfo
	funcname          func(funcInfo) string
	funcMaxSPDelta    func(funcInfo) int32
	newInlineUnwinder func(f funcInfo, pc uintptr) (inlineUnwinder, inlineFrame)
	sysAllocOS        func(size uintptr, name string) unsafe.Pointer
	open              func(name *byte, mode, perm int32) int32
	closefd           func(int32) int32
	write             func(fd uintptr, p unsafe.Pointer, n int32) int32
	mmap              func(addr unsafe.Pointer, n uintptr, prot, flags, fd int32, off uint32) (unsafe.Pointer, int)
)
