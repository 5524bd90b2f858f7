package poolcheck

import (
	"runtime"
	"unsafe"
)

// This file lists all that poolcheck uses of package runtime. It is left out of the patch.

type (
	g struct {
		m          *m
		racectx    uintptr
		raceignore int8
	}

	m        struct{}
	mutex    struct{}
	funcInfo struct{}
	hchan    struct{ raceaddr func() unsafe.Pointer }

	slice struct {
		array    unsafe.Pointer
		len, cap int
	}

	eface struct {
		_type *_type
		data  unsafe.Pointer
	}

	_type struct {
		Size_         uintptr
		Kind          func() interface{ String() string }
		Elem          func() *_type
		IsDirectIface func() bool
		StructType    func() *struct{ Fields []structField }
	}

	structField struct {
		Name   struct{ Name func() string }
		Typ    *_type
		Offset uintptr
	}

	mspan struct {
		base      func() uintptr
		elemsize  uintptr
		spanclass struct{ noscan func() bool }
	}

	unwinder struct {
		frame struct {
			pc uintptr
			fn funcInfo
		}
		init  func(*g, uint8)
		valid func() bool
		next  func()
	}

	symbolizeCodeContext struct {
		pc, line, off, res uintptr
		fn, file           *byte
	}
)

// These two are exported by package runtime.
const lockRankFin = 1

var (
	Callers       = runtime.Callers
	CallersFrames = runtime.CallersFrames
)

var (
	unwindSilentErrors uint8
	zerobase           uintptr

	getg         func() *g
	systemstack  func(func())
	lockInit     func(*mutex, int)
	lock, unlock func(*mutex)
	funcname     func(funcInfo) string
	efaceOf      func(*any) *eface
	toRType      func(*_type) struct{ string, pkgpath func() string }
	spanOfHeap   func(address uintptr) *mspan

	racegostart      func(pc uintptr) uintptr
	racerelease      func(unsafe.Pointer)
	raceacquirectx   func(context uintptr, address unsafe.Pointer)
	racefuncenter    func(pc uintptr)
	racefuncexit     func()
	racewriterangepc func(start unsafe.Pointer, size, callerPC, pc uintptr)
)
