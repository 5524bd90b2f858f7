package observe

import (
	"math/bits"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// An event is a growth, on its way to being counted in a block.
type event struct {
	kind               layout.Kind
	count              int64 // 1, but for a skip
	origin             block
	size, unit, copied uintptr
	nanos              int64
}

// shortStack is enough frames to get past the runtime's own.
const shortStack = 12

// rank returns the power of two that size rounds up to, as an exponent.
func rank(size uintptr) uintptr { return uintptr(bits.Len64(uint64(max(size, 1) - 1))) }

// key is the hash of all that tells e's block from others, but for the call stack.
func (e *event) key() uint64 {
	fields := layout.TypeEvent | uint64(e.kind)<<8 | uint64(rank(e.size))<<16 | uint64(e.origin)<<32
	return core.Stir(fields*core.Golden, e.unit)
}

func (e *event) countIn(b block) {
	b.raise(layout.EventLargest, uint64(e.size))
	counts := b.local(layout.EventKind)
	counts.add(layout.EventCount, e.count)
	if e.copied != 0 {
		counts.add(layout.EventCopied, int64(e.copied))
	}
	if e.nanos != untimed {
		counts.add(layout.EventTimed, 1)
		counts.add(layout.EventNanos, e.nanos)
	}
}

// block finds or adds the block that counts e, under a call stack.
func (e *event) block(stack callStack) block {
	key, hash := e.key(), stack.known
	if hash == 0 {
		hash = stack.fingerprint(key)
	}
	b := find(hash)
	shortened := b == 0 && crowded()
	if shortened {
		stack.limit = shortStack
		hash = stack.fingerprint(^key)
		b = find(hash)
	}
	if b == 0 && !arena.full.Load() {
		b = e.newBlock(stack, hash)
	}
	switch {
	case b == 0:
		header.add(layout.HeadDropped, 1)
		return recorder.overflow[e.kind]
	case shortened:
		header.add(layout.HeadShortened, 1)
	}
	return b
}

func (e *event) newBlock(stack callStack, hash uint64) block {
	lock(&arena.lock)
	b := find(hash)
	if b == 0 && stack.fold() {
		b = addFolded(layout.TypeEvent, layout.EventFrames, hash, func(b block) {
			b.set(layout.EventKind, uint64(e.kind))
			b.set(layout.EventOrigin, uint64(e.origin))
			b.set(layout.EventUnit, uint64(e.unit))
		})
	}
	unlock(&arena.lock)
	return b
}
