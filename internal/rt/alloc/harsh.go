package alloc

import (
	"math/bits"
	_ "unsafe" // for go:linkname

	"github.com/presize-dev/presize/internal/rt/core"
)

// InitHarsh follows Init.
func InitHarsh() {
	if Largest != 0 {
		BytesInBatches = unusedByLocalP
	}
}

// BytesInBatches returns the unused bytes of the caller's P. It is a variable, which
// is nil without batches, so that a program that uses it also links with stock Go.
//
//go:linkname BytesInBatches
var BytesInBatches func() uintptr

func unusedByLocalP() (bytes uintptr) {
	for class := range len(Cache{}) {
		bytes += Local().presizeBatches[class].unusedBytes()
	}
	return bytes
}

// CheckBatch follows Fill.
func CheckBatch(c *mcache, class spanClass) {
	if !core.IsHarsh {
		return
	}
	b, span := &c.presizeBatches[class], c.alloc[class]
	for rest := b.free; rest != 0; rest &= rest - 1 {
		object := b.base + uintptr(bits.TrailingZeros64(rest))*b.size
		index := span.objIndex(object)
		core.Check(span.allocCache == 0 && index < uintptr(span.freeindex), "to Go, a batch's objects are allocated")
		if writeBarrier.enabled {
			core.Check(span.markBitsForIndex(index).isMarked(), "a batch is marked if a collection is marking")
		}
		for word := object; word < object+b.size; word += core.WordSize {
			core.Check(*core.WordAt(word) == 0, "a batch's objects are zero")
			if i := word % pageSize / core.WordSize; !class.noscan() && b.size != core.WordSize {
				pointers := (*pointerBits)(core.Pointer(b.bits))
				core.Check(pointers[i/64]>>(i%64)&1 == 0, "a batch's objects have no pointer bits")
			}
		}
	}
}

// CheckNoBatches runs as the collector changes its phase.
func CheckNoBatches() {
	for _, pp := range allp {
		for class := range pp.mcache.presizeBatches {
			core.Check(pp.mcache.presizeBatches[class].base == 0, "no batch outlives a phase of the collector")
		}
	}
}

// CheckAnswer is given a value that has just been decoded.
func CheckAnswer(key uint64, value int32) {
	cached, found := Recall(key)
	core.Check(!found || cached == value, "the cache answers as the tables do")
}
