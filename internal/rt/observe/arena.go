package observe

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// With record=DIR the arena is a mapped file, so nothing needs flushing, and no way of
// dying loses anything.
var arena struct {
	base, capacity uintptr
	isFile         bool

	// index chains the blocks by hash. It is read without the lock.
	index [indexSize]atomic.Uint32

	lock   mutex   // for adding blocks
	used   uintptr // by blocks
	length uintptr // how much is ready for use
	full   atomic.Bool
}

const (
	// Most recordings have a few thousand blocks, so a chain is mostly one long.
	indexSize = 1 << 13

	// The arena is made ready for use in chunks of this size, a multiple of every page size.
	chunkSize = 64 << 10
)

// A block is an offset in the arena. Zero is the header or, as a reference, none.
type block uint32

const header block = 0

func (b block) address(word uintptr) unsafe.Pointer {
	return core.Pointer(arena.base + uintptr(b) + word*layout.WordSize)
}

func (b block) word(i uintptr) *atomic.Uint64 { return (*atomic.Uint64)(b.address(i)) }

func (b block) set(i uintptr, value uint64) { b.word(i).Store(value) }

// add goes through Int64, since the runtime's Uint64.Add is unlike sync/atomic's.
func (b block) add(i uintptr, delta int64) { (*atomic.Int64)(b.address(i)).Add(delta) }

func (b block) raise(i uintptr, value uint64) {
	for old := b.word(i).Load(); old < value && !b.word(i).CompareAndSwap(old, value); {
		old = b.word(i).Load()
	}
}

// openArena runs once, before anything else can use the arena, so it takes no lock.
// It reports whether there is memory to record into.
func openArena(dir string) bool {
	// It is taken only on the system stack, and nothing is taken under it.
	lockInit(&arena.lock, lockRankLeafRank)
	if dir != "" {
		if why := mapFile(dir); why != "" {
			print("presize: can't record into ", dir, ": ", why, "\n")
		}
	}
	if !arena.isFile {
		// Unlike sysAlloc, this counts nothing against the memory limit. extend does that.
		arena.base, arena.capacity = uintptr(sysAllocOS(layout.MaxSize, "presize")), layout.MaxSize
	}
	if arena.base == 0 {
		print("presize: can't record: out of memory\n")
		return false
	}
	if !extend() {
		return false
	}
	arena.used = layout.HeadWords * layout.WordSize
	header.set(layout.HeadVersion, layout.Version)
	header.set(layout.HeadUsed, uint64(arena.used))
	// Last of all, since a reader takes it as a sign that the rest is there.
	// Go 1.26's compiler for ppc64 crashes on a copy of constant length to this address.
	for i := range len(layout.Magic) {
		*(*byte)(unsafe.Add(header.address(0), i)) = layout.Magic[i]
	}
	return true
}

// extend makes another chunk ready, if there is one. The caller holds the lock.
func extend() bool {
	if arena.length == layout.MaxSize {
		return false
	}
	if !arena.isFile {
		memstats.other_sys.add(chunkSize)
		gcController.mappedReady.Add(chunkSize)
	} else if arena.length == arena.capacity || !claimDisk(arena.base+arena.length, chunkSize) {
		print("presize: the recording can't grow, as its folder is full; new call stacks will be left out\n")
		return false
	}
	arena.length += chunkSize
	header.set(layout.HeadLength, uint64(arena.length))
	return true
}

// find runs on any stack.
func find(hash uint64) block {
	b := block(arena.index[hash%indexSize].Load())
	for b != 0 && b.word(layout.BlockHash).Load() != hash {
		b = block(b.word(layout.BlockNext).Load())
	}
	return b
}

// addBlock appends a block, which no one can find until fill has written its words. It returns
// none if there is no space. The caller holds the lock, and fill must add no block.
func addBlock(blockType, words uintptr, hash uint64, fill func(block)) block {
	for arena.used+words*layout.WordSize > arena.length {
		if arena.full.Load() || !extend() {
			arena.full.Store(true)
			return 0
		}
	}
	b, head := block(arena.used), &arena.index[hash%indexSize]
	arena.used += words * layout.WordSize
	b.set(layout.BlockShape, uint64(blockType)|uint64(words)<<layout.TypeBits)
	b.set(layout.BlockHash, hash)
	b.set(layout.BlockNext, uint64(head.Load()))
	fill(b)
	header.set(layout.HeadUsed, uint64(arena.used))
	head.Store(uint32(b))
	return b
}

// crowded leaves space for some 20,000 short call stacks.
func crowded() bool {
	return header.word(layout.HeadUsed).Load() > layout.MaxSize/4*3
}

// internString knows a string by its address, so s must never be freed.
func internString(s string) block {
	const longest = 4096 // as long as a path can be
	s = s[:min(len(s), longest)]
	hash := core.Stir(core.Stir(layout.TypeString, uintptr(unsafe.Pointer(unsafe.StringData(s)))), uintptr(len(s)))
	if b := find(hash); b != 0 {
		return b
	}
	words := layout.StringBytes + (uintptr(len(s))+layout.WordSize-1)/layout.WordSize
	return addBlock(layout.TypeString, words, hash, func(b block) {
		b.set(layout.StringLength, uint64(len(s)))
		copy(unsafe.Slice((*byte)(b.address(layout.StringBytes)), len(s)), s)
	})
}

// Snapshot returns a copy of the recording, both as bytes and as words, or nil if none is
// being made. It runs on the caller's stack.
//
//go:linkname Snapshot
func Snapshot() (data []byte, words []int64) {
	if !Recording {
		return nil, nil
	}
	UpdateHeader(true)
	used := int64(header.word(layout.HeadUsed).Load())
	words = make([]int64, used/layout.WordSize)
	for i := range words {
		words[i] = int64(header.word(uintptr(i)).Load())
	}
	if used == 0 || header.word(layout.HeadVersion).Load() == 0 {
		return nil, nil // the file has just been lost
	}
	words[layout.HeadUsed], words[layout.HeadLength] = used, used
	return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), used), words
}
