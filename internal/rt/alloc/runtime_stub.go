package alloc

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// This file lists all that alloc uses of package runtime. It is left out of the patch.

type (
	gclinkptr uintptr
	puintptr  uintptr
	spanClass uint8
	markBits  struct {
		bytep    *uint8
		isMarked func() bool
	}

	_type struct {
		Size_, PtrBytes uintptr
		TFlag           uint8
		GCData          *byte
	}

	g struct {
		m             *m
		stack         struct{ hi uintptr }
		sched         struct{ sp uintptr }
		gcAssistBytes int64
	}

	m struct {
		p    puintptr
		curg *g
	}

	p struct {
		mcache *mcache
		gcw    struct{ bytesMarked uint64 }
	}

	mcache struct {
		nextSample                              int64
		memProfRate                             int
		scanAlloc, tiny, tinyoffset, tinyAllocs uintptr
		alloc                                   [136]*mspan
		presizeBatches                          Cache
	}

	mspan struct {
		freeindex, freeIndexForScan, nelems, allocCount uint16
		allocCache                                      uint64
		needzero                                        uint8
		allocBits, gcmarkBits                           *uint8
		elemsize                                        uintptr

		base                                  func() uintptr
		objIndex, divideByElemSize            func(uintptr) uintptr
		markBitsForIndex, scannedBitsForIndex func(uintptr) markBits
		refillAllocCache                      func(uint16)
	}

	funcInfo struct {
		entryOff uint32
	}

	moduledata struct {
		text        uintptr
		textsectmap []struct{}
	}
)

func (puintptr) ptr() *p       { return nil }
func (spanClass) noscan() bool { return false }

// GOARCH is a constant, so that the code for other targets is left out.
const GOARCH = runtime.GOARCH

const pageSize, _GCmarktermination = 8192, 2

var (
	MemProfileRate                                              int
	raceenabled, msanenabled, asanenabled, runtimeFreegcEnabled bool

	sizeSpecializedMallocEnabled bool

	gcphase         uint32
	allp            []*p
	firstmoduledata moduledata
	work            struct{ bytesMarked uint64 }
	writeBarrier    struct{ enabled bool }

	debug struct {
		malloc         bool
		traceallocfree atomic.Int32
	}

	throw                    func(string)
	getg                     func() *g
	roundupsize              func(size uintptr, noscan bool) uintptr
	spanHeapBitsRange        func(base, spanSize, objectSize uintptr) (address, size uintptr)
	gcUsesSpanInlineMarkBits func(size uintptr) bool
	memclrNoHeapPointers     func(unsafe.Pointer, uintptr)
	publicationBarrier       func()
)
