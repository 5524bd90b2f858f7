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

// CachedModule is the one whose tables are cached, or nil. A plugin's have offsets of their own.
var CachedModule *moduledata

// noKey is for a question whose answer is not to be cached. It is longer than any key.
const noKey = ^uint64(0)

// KeyOf returns the key for a question to pcvalue. All of this file is inlined there. With a call,
// pcvalue would save its arguments first, even while the cache is off.
func KeyOf(f funcInfo, table uint32, pc uintptr) uint64 {
	distance := pc - firstmoduledata.text - uintptr(f.entryOff)
	if table-1 >= 1<<tableBits-1 || distance >= 1<<distanceBits {
		return noKey
	}
	return uint64(table)<<distanceBits | uint64(distance)
}

func pairFor(key uint64) *[2]atomic.Uint64 { return &answers[key*core.Golden>>(64-pairBits)] }

// Recall returns the value for a key, if it has one. It runs on any stack.
//
// pcvalue also returns the pc at which a value starts, which the cache lacks. Go reads that only for the
// two values that ask for a preempted instruction to be restarted. Both are below -1, so neither is cached.
func Recall(key uint64) (value int32, found bool) {
	pair := pairFor(key)
	answer := pair[0].Load()
	if answer>>valueBits != key {
		answer = pair[1].Load()
	}
	return int32(answer&(1<<valueBits-1)) - 1, answer>>valueBits == key
}

// Remember runs when pcvalue has decoded a value, on any stack.
func Remember(key uint64, value int32) {
	if pair, stored := pairFor(key), uint64(uint32(value+1)); key != noKey && stored < 1<<valueBits {
		pair[1].Store(pair[0].Load())
		pair[0].Store(key<<valueBits | stored)
	}
}
