package dangling

import "unsafe"

// deepest is the depth from which a placeholder is never turned back. The pointer stays harmless,
// and only loses its depth. Stock Go's own shrinking would strand one long before it got so deep.
const deepest = 256 << 10

// placeholders is never read or written, so it takes addresses and no memory. The placeholder
// for a depth is the address of the element with that index.
var placeholders [deepest + 1]byte

func firstPlaceholder() uintptr { return uintptr(unsafe.Pointer(&placeholders)) }

// A Move is one of packing's. Each stack is given by its top and its size.
type Move struct {
	OldHi, OldSize uintptr
	NewHi, NewSize uintptr
	IsWaking       bool
}

// Of returns what a pointer in one of the moved frames becomes.
func (m *Move) Of(pointer uintptr) uintptr {
	depth := m.OldHi - pointer
	if isOnStack := depth-1 < m.OldSize; !isOnStack {
		depth = pointer - firstPlaceholder()
		if hasDepth := depth-1 < deepest-1; !hasDepth {
			return pointer
		}
	}
	switch {
	case depth <= m.NewSize:
		return m.NewHi - depth
	case m.IsWaking:
		// Stock Go has shrunk the stack, and stranded this pointer too. With its depth, it could be
		// passed to another goroutine, and be turned into a pointer to that one's stack.
		depth = deepest
	}
	return firstPlaceholder() + min(depth, deepest)
}
