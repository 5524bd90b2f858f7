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

// Lookup stands in for pcvalue, where its second result is not wanted. It runs on any stack.
func Lookup(f funcInfo, table uint32, pc uintptr, strict bool) (int32, uintptr) {
	// A plugin's tables have offsets of their own.
	if !Enabled || f.datap != &firstmoduledata {
		return pcvalue(f, table, pc, strict)
	}
	distance := pc - f.entry()
	if table == 0 || table >= 1<<tableBits || distance >= 1<<distanceBits {
		return pcvalue(f, table, pc, strict)
	}
	key := uint64(table)<<distanceBits | uint64(distance)
	pair := &answers[key*core.Golden>>(64-pairBits)]
	newer := pair[0].Load()
	if newer>>valueBits == key {
		return valueOf(newer), 0
	}
	if older := pair[1].Load(); older>>valueBits == key {
		return valueOf(older), 0
	}
	value, foundAt := pcvalue(f, table, pc, strict)
	if stored := uint64(uint32(value + 1)); foundAt != 0 && stored < 1<<valueBits {
		pair[1].Store(newer)
		pair[0].Store(key<<valueBits | stored)
	}
	return value, 0
}

func valueOf(answer uint64) int32 { return int32(answer&(1<<valueBits-1)) - 1 }
