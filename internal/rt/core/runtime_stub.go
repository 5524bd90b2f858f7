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
		stack stack
		m     *m
	}

	m struct {
		throwing          uint32
		incgo             bool
		presizeCopyTarget stack
	}
)

var (
	framepointer_enabled bool
	buildVersion         string
	throwTypeRuntime     uint32
	forcegcperiod        int64 //nolint:unused // the harsh mode only writes it
	gcController         struct {
		memoryLimit         atomic.Int64
		heapMarked          uint64
		memoryLimitHeapGoal func() uint64
	}

	debug struct {
		efence         int32
		traceallocfree atomic.Int32
	}

	getg         func() *g
	getfp        func() uintptr
	throw        func(string)
	gogetenv     func(string) string
	isSecureMode func() bool
	stackalloc   func(uint32) stack
	noescape     func(unsafe.Pointer) unsafe.Pointer
	open         func(name *byte, mode, perm int32) int32
	read         func(fd int32, p unsafe.Pointer, n int32) int32
	closefd      func(fd int32) int32
)
