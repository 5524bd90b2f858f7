package marks

// This file lists all that marks uses of package runtime. It is left out of the patch.

type (
	objptr uintptr

	spanQueue struct {
		head, tail uint32
		ring       [256]objptr
	}

	heapArena struct {
		pageUseSpanInlineMarkBits [pagesPerArena / 8]uint8
	}

	spanInlineMarkBits struct {
		class struct{ sizeclass func() int8 }
	}
)

func (objptr) spanBase() uintptr { return 0 }
func (objptr) objIndex() uint16  { return 0 }

const pageSize, pagesPerArena = 8192, 8192

var (
	gcController struct{ heapMarked uint64 }

	heapArenaOf                func(address uintptr) *heapArena
	spanInlineMarkBitsFromBase func(base uintptr) *spanInlineMarkBits
	spanHeapBitsRange          func(base, spanSize, objectSize uintptr) (address, size uintptr)
	extractHeapBitsSmall       func(bitmap *byte, base, object, size uintptr) uintptr
)
