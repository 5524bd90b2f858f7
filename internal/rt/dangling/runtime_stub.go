package dangling

import (
	"sync/atomic"
	"unsafe"
)

// This file lists all that dangling uses of package runtime. It is left out of the patch.

type (
	mutex      struct{}
	sysMemStat struct{ add func(int64) }

	g struct{ m *struct{ p uintptr } }

	mspan struct {
		npages, elemsize uintptr
		base             func() uintptr
		state            struct{ get func() uint8 }
		presizeHolding   SpanState
	}

	mSpanList struct {
		first          *mspan
		insert, remove func(*mspan)
	}

	pallocData struct{ scavenged struct{ set func(uint) } }
)

const pageSize, mSpanManual, spanAllocStack = 8192, 2, 1

const lockRankLeafRank, _StackCacheSize = 1000, 32 << 10

var (
	physPageSize uintptr
	work         struct{ cycles atomic.Uint32 }
	gcCPULimiter struct{ limiting func() bool }

	gcController struct {
		heapFree, heapReleased sysMemStat
		mappedReady            atomic.Uint64
		memoryLimit            atomic.Int64
	}

	memstats struct {
		heapStats struct {
			acquire func() *struct{ committed, released, inStacks int64 }
			release func()
		}
	}

	mheap_ struct {
		allocManual func(pages uintptr, use uint8) *mspan
		freeManual  func(span *mspan, use uint8)

		pages struct {
			scavenge func(bytes uintptr, shouldStop func() bool, force bool) uintptr
			chunkOf  func(uint) *pallocData
		}
	}

	getg                       func() *g
	systemstack                func(func())
	lockInit                   func(*mutex, int)
	lock, unlock               func(*mutex)
	spanOf, spanOfUnchecked    func(address uintptr) *mspan
	alignUp, alignDown         func(n, alignment uintptr) uintptr
	chunkIndex, chunkPageIndex func(address uintptr) uint
	sysUnused                  func(start unsafe.Pointer, bytes uintptr)
	sysUsed                    func(start unsafe.Pointer, bytes, released uintptr)
)
