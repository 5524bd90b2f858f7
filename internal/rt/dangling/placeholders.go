package dangling

import (
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// disabled takes this feature out. Only tests set it, by the linker, to show what they find without it.
var disabled string

var enabled bool

// Init runs once, before the first goroutine.
func Init() { enabled = !core.Config.Off && disabled == "" }

// deepest is the greatest depth that a placeholder keeps. A deeper pointer stays harmless, and
// only loses its depth. Stock Go's own shrinking would strand one long before it got so deep.
const deepest = 256 << 10

// placeholders is never read or written, so it takes addresses and no memory. The placeholder
// for a depth is the address of the element with that index.
var placeholders [deepest + 1]byte

func firstPlaceholder() uintptr { return uintptr(unsafe.Pointer(&placeholders)) }

// A Move is what one call of copystack needs to know.
type Move struct {
	// The lowest bytes of the old stack, from lo, have no counterpart in the new one.
	lo, lost uintptr
	newSize  uintptr
}

// Moving runs as copystack is about to move a goroutine from old to a stack of newSize bytes.
func Moving(old stack, newSize uintptr) Move {
	if !enabled || newSize >= old.hi-old.lo {
		return Move{newSize: newSize}
	}
	vacate(old)
	return Move{lo: old.lo, lost: old.hi - old.lo - newSize, newSize: newSize}
}

// IsOutOfReach reports whether copystack must leave a pointer to Adjust. It sees every pointer
// on every stack that is moved, so it is small enough to be inlined.
func (m *Move) IsOutOfReach(pointer uintptr) bool {
	return pointer-m.lo < m.lost || pointer-firstPlaceholder() <= deepest
}

// Adjust moves a pointer that is too deep for the new stack, or is a placeholder.
func Adjust(move *adjustinfo, location unsafe.Pointer, pointer uintptr) {
	depth := pointer - firstPlaceholder()
	if depth > deepest {
		depth = move.old.hi - pointer
	}
	moved := firstPlaceholder() + min(depth, deepest)
	if depth <= move.presizeMove.newSize {
		moved = move.old.hi + move.delta - depth
	}
	// A sender may be writing to the location, and its value must win.
	(*atomic.Uintptr)(location).CompareAndSwap(pointer, moved)
}
