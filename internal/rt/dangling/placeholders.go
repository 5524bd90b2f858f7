package dangling

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

var enabled bool

// Init runs once, before the first goroutine.
func Init() {
	// Only packing moves a stack where stock Go would not. Nothing is taken under the lock, and
	// it is taken only on the system stack.
	enabled = core.Config.Pack
	lockInit(&held.lock, lockRankLeafRank)
}

// deepest is the depth from which a placeholder is never turned back. The pointer stays harmless,
// and only loses its depth. Stock Go's own shrinking would strand one long before it got so deep.
const deepest = 256 << 10

// placeholders is never read or written, so it takes addresses and no memory. The placeholder
// for a depth is the address of the element with that index.
var placeholders [deepest + 1]byte

func firstPlaceholder() uintptr { return uintptr(unsafe.Pointer(&placeholders)) }

func hasMadePlaceholders(gp *g) *bool { return &waiters.AnnexOf(unsafe.Pointer(gp)).MadePlaceholders }

// A Move is what one call of copystack needs to know.
type Move struct {
	// The lowest bytes of the old stack, from lo, have no counterpart in the new one.
	lo, lost uintptr

	// A placeholder is turned back if its depth is from 1 to this.
	restorable uintptr

	owner *g
}

// Moving runs as copystack is about to move a goroutine to a stack of newSize bytes.
//
//runtime:nowritebarrierrec
func Moving(gp *g, newSize uintptr) Move {
	move, oldSize := Move{lo: gp.stack.lo, owner: gp}, gp.stack.hi-gp.stack.lo
	// A placeholder that a goroutine was given by another says nothing of its own stack.
	if *hasMadePlaceholders(gp) {
		move.restorable = min(newSize, deepest-1)
	}
	if enabled && newSize < oldSize {
		move.lost = oldSize - newSize
	}
	return move
}

// IsOutOfReach reports whether copystack must leave a pointer to Adjust. It sees every pointer
// on every stack that is moved, so it is small enough to be inlined.
func (m *Move) IsOutOfReach(pointer uintptr) bool {
	return pointer-m.lo < m.lost || pointer-firstPlaceholder()-1 < m.restorable
}

// Adjust moves a pointer that is too deep for the new stack, or a placeholder that is not.
//
//runtime:nowritebarrierrec
func Adjust(move *adjustinfo, location unsafe.Pointer, pointer uintptr) {
	moved := move.old.hi + move.delta - (pointer - firstPlaceholder())
	if m := &move.presizeMove; pointer-m.lo < m.lost {
		moved = firstPlaceholder() + min(move.old.hi-pointer, deepest)
		*hasMadePlaceholders(m.owner) = true
	}
	// A sender may be writing to the location, and its value must win.
	(*atomic.Uintptr)(location).CompareAndSwap(pointer, moved)
}
