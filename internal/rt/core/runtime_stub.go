package core

import (
	"sync/atomic"
	"unsafe"
)

// This file lists all that core uses of package runtime, so that the compiler, vet and
// the linter can check the hooks where they stand. It is left out of the patch.

type (
	stack struct{ lo, hi uintptr }

	g struct {
		stack           stack
		m               *m
		valgrindStackID uintptr
		presizeAnnex    NarrowAnnex
	}

	sudog     struct{ g *g }
	gcTrigger struct{ kind, now int64 }
	gList     struct{ push func(*g) }
	mutex     struct{}
	note      struct{}

	m struct {
		throwing          uint32
		incgo             bool
		presizeCopyTarget stack
	}
)

const (
	gcTriggerTime               = 1
	_NumStackOrders, fixedStack = 4, 2048
	_Gwaiting, _Gleaked, _Gscan = 4, 10, 0x1000
)

var (
	goroutineProfile struct{ active bool }

	debug struct {
		efence         int32
		traceallocfree atomic.Int32
	}

	readgstatus         func(*g) uint32
	castogscanstatus    func(gp *g, from, to uint32) bool
	casfrom_Gscanstatus func(gp *g, from, to uint32)
	isShrinkStackSafe   func(*g) bool
	osyield             func()
)

var (
	forcegc struct {
		lock mutex
		g    *g
		idle atomic.Bool
	}

	sched struct {
		lock       mutex
		sysmonwait atomic.Bool
		sysmonnote note
	}

	gcStart      func(gcTrigger)
	nanotime     func() int64
	lock, unlock func(*mutex)
	injectglist  func(*gList)
	notewakeup   func(*note)
)

var (
	framepointer_enabled, raceenabled bool
	GOOS, buildVersion                string
	throwTypeRuntime                  uint32
	work                              struct {
		pauseNS int64
		cycles  atomic.Uint32
	}

	gcController struct {
		gcPercent                                                       atomic.Int32
		memoryLimit                                                     atomic.Int64
		assistTime, dedicatedMarkTime, fractionalMarkTime, idleMarkTime atomic.Int64
	}

	getg         func() *g
	getfp        func() uintptr
	gogetenv     func(string) string
	isSecureMode func() bool
	stackalloc   func(uint32) stack
	noescape     func(unsafe.Pointer) unsafe.Pointer
	open         func(name *byte, mode, perm int32) int32
	read         func(fd int32, p unsafe.Pointer, n int32) int32
	closefd      func(fd int32) int32
)
