package alloc

import (
	"math/bits"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// This file is the fast path, which edits.go puts together. It runs on any stack. Each function
// is small enough to be inlined. In a build without inlining it must still not check its stack,
// or the goroutine could lose its P between two of them.

// A Batch belongs to the P whose mcache it is in, or to whoever has stopped the world.
type Batch struct {
	free uint64  // a bit for each unused object, counted from base
	base uintptr // 0 if the span has no batch
	size uintptr // of each object
	bits uintptr // the address of the span's pointer bits
}

// Cache is a field of every mcache. It is indexed by span class, of which 54 are small enough.
// A power of two needs no check of the index.
type Cache [64]Batch

// scanClasses has the span class for an object with pointers, by its words. The next class is
// for the same size without pointers. Any byte is a valid index.
var scanClasses [256]uint8

// Local returns the mcache of the caller's P.
//
//go:nosplit
func Local() *mcache { return (*p)(core.Pointer(uintptr(getg().m.p))).mcache }

// For returns the batch for a size. noscan is 1 for an object without pointers, and otherwise 0.
//
//go:nosplit
func (c *Cache) For(size uintptr, noscan uint8) *Batch {
	return &c[(scanClasses[uint8((size+7)/8)]+noscan)%uint8(len(c))]
}

// IsReady reports whether the batch has an object, and the heap profile doesn't want it as a sample.
//
//go:nosplit
func (b *Batch) IsReady(c *mcache) bool {
	return b.free != 0 && c.nextSample >= int64(b.size) && c.memProfRate == MemProfileRate
}

//go:nosplit
func (b *Batch) next() uintptr {
	free := b.free
	b.free = free & (free - 1)
	return b.base + uintptr(bits.TrailingZeros64(free))*b.size
}

// Take returns an object of a batch that is ready.
//
//go:nosplit
func (b *Batch) Take(c *mcache) unsafe.Pointer {
	object := b.next()
	c.nextSample -= int64(b.size)
	return core.Pointer(object)
}

// HasMask reports whether a type's pointer mask can be read where it stands.
//
//go:nosplit
func HasMask(typ *_type) bool { return typ.TFlag&maskOnDemand == 0 }

// maskOnDemand is abi.TFlagGCMaskOnDemand.
const maskOnDemand = 1 << 4

// Mask returns the pointer mask of a type that has one.
//
//go:nosplit
func Mask(typ *_type) uint64 { return *(*uint64)(unsafe.Pointer(typ.GCData)) }

// ArrayMask is Mask for as many values of a type as fill a size.
//
//go:nosplit
func ArrayMask(typ *_type, size uintptr) uint64 {
	return repeated(Mask(typ), &shapes[typ.Size_/8], &shapes[size/8])
}

// ArrayScanned returns the bytes of such an array that the collector will scan.
//
//go:nosplit
func ArrayScanned(typ *_type, size uintptr) uintptr {
	return (size-typ.Size_)&shapes[typ.Size_/8].scannedOfRest + typ.PtrBytes
}

// SetPointers tells the collector which words of an object that was just taken are pointers.
//
//go:nosplit
func (b *Batch) SetPointers(object unsafe.Pointer, mask uint64) {
	(*pointerBits)(core.Pointer(b.bits)).set(uintptr(object)%pageSize/8, mask)
}

// Publish keeps another thread from seeing an object before its pointer bits, and counts the
// bytes of it that the collector will scan.
//
//go:nosplit
func Publish(c *mcache, scanned uintptr) {
	c.scanAlloc += scanned
	// amd64 keeps stores in order, and the barrier would be a call there.
	if GOARCH != "amd64" {
		publicationBarrier()
	}
}

// Go puts objects of under 16 bytes that have no pointers together, in tiny blocks. The fast
// path shares each P's block with Go's path, and follows the same rules.

// TinyOffset returns where an object would go in the P's tiny block. It is aligned to the largest
// power of two that divides its size.
//
//go:nosplit
func TinyOffset(c *mcache, size uintptr) uintptr {
	alignment := size & -size
	return (c.tinyoffset + alignment - 1) &^ (alignment - 1)
}

// JoinTiny returns an object at an offset in the P's tiny block.
//
//go:nosplit
func JoinTiny(c *mcache, offset, size uintptr) unsafe.Pointer {
	c.tinyoffset = offset + size
	c.tinyAllocs++
	return core.Pointer(c.tiny + offset)
}

// StartTiny returns an object at the start of a new block. The P keeps whichever block has more room.
//
//go:nosplit
func StartTiny(c *mcache, block unsafe.Pointer, size uintptr) unsafe.Pointer {
	if size < c.tinyoffset || c.tiny == 0 {
		c.tiny, c.tinyoffset = uintptr(block), size
	}
	return block
}
