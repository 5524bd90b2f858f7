package alloc

import (
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// To walk a stack, Go looks up each frame's size, pointer map and line in tables that it must
// decode from the start of the function. It caches 16 answers for each thread, and a server's
// stacks have hundreds of frames. This cache is one for the process, so threads add no memory.

// An answer is one word, so that any thread or signal handler can read or replace it with no
// lock. From the high bits down it has the table's offset, the distance from the function's
// entry, and one more than the value. What doesn't fit is not cached. No table has the offset 0,
// so an empty word answers nothing.
const (
	tableBits    = 26
	distanceBits = 16
	valueBits    = 64 - tableBits - distanceBits
)

// With 4,096 pairs the cache takes 64 KiB. Pairs keep two hot frames from evicting each other.
const pairBits = 12

var answers [1 << pairBits][2]atomic.Uint64

// keyOf returns the key for a question and its pair of answers, or no pair if it is not to be cached.
//
//go:nosplit
func keyOf(f funcInfo, table uint32, pc uintptr) (key uint64, pair *[2]atomic.Uint64) {
	// A plugin's tables have offsets of their own, and a function in a second section of code has another entry.
	if f.datap != &firstmoduledata || len(firstmoduledata.textsectmap) > 1 {
		return 0, nil
	}
	distance := pc - firstmoduledata.text - uintptr(f.entryOff)
	if table == 0 || table >= 1<<tableBits || distance >= 1<<distanceBits {
		return 0, nil
	}
	key = uint64(table)<<distanceBits | uint64(distance)
	return key, &answers[key*core.Golden>>(64-pairBits)]
}

// Recall runs as pcvalue begins, on any stack.
//
// pcvalue also returns the pc at which a value starts, which the cache lacks. Go reads that only for the
// two values that ask for a preempted instruction to be restarted. Both are below -1, so neither is cached.
//
//go:noinline
func Recall(f funcInfo, table uint32, pc uintptr) (value int32, found bool) {
	key, pair := keyOf(f, table, pc)
	if pair == nil {
		return 0, false
	}
	if newer := pair[0].Load(); newer>>valueBits == key {
		return valueOf(newer), true
	}
	older := pair[1].Load()
	return valueOf(older), older>>valueBits == key
}

// Remember runs when pcvalue has decoded a value, on any stack.
//
//go:noinline
func Remember(f funcInfo, table uint32, pc uintptr, value int32) {
	key, pair := keyOf(f, table, pc)
	if stored := uint64(uint32(value + 1)); pair != nil && stored < 1<<valueBits {
		pair[1].Store(pair[0].Load())
		pair[0].Store(key<<valueBits | stored)
	}
}

func valueOf(answer uint64) int32 { return int32(answer&(1<<valueBits-1)) - 1 }
