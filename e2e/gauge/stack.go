// Package gauge is what the programs under test share: deep calls, metrics, a clock that they
// can set, and results that a test reads back with their types. It needs no patched runtime.
package gauge

import "unsafe"

// Descend uses about kib KiB of stack, calls atBottom there unless that is nil, and returns
// the number of times that the stack moved on the way down.
func Descend(kib int, atBottom func()) (moves int) {
	var t tracker
	t.address = uintptr(unsafe.Pointer(&t))
	t.down(kib*2, atBottom)
	return t.moves
}

// A tracker follows the address of a local in the caller's frame.
type tracker struct {
	address uintptr
	moves   int
}

//go:noinline
func (t *tracker) down(frames int, atBottom func()) byte {
	var frame [480]byte
	frame[frames%len(frame)] = 1
	if address := uintptr(unsafe.Pointer(t)); address != t.address {
		t.address = address
		t.moves++
	}
	if frames > 1 {
		return t.down(frames-1, atBottom) + frame[1]
	}
	if atBottom != nil {
		atBottom()
	}
	return frame[0]
}
