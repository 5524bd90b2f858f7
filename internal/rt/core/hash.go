package core

import "unsafe"

// Golden is 2^64 divided by the golden ratio. Multiplying by it spreads a value
// over the high bits.
const Golden = 0x9e3779b97f4a7c15

// HashFrames adds the return addresses of up to a number of frames to a hash. It starts from the
// frame pointer fp, in the stack from lo to hi.
//
// Assembly and C can leave anything in a frame pointer. One that stays on the stack
// is safe to read, and at worst gives a hash of its own.
//
//go:nosplit
func HashFrames(hash uint64, fp, lo, hi uintptr, frames int) uint64 {
	for ; frames > 0 && lo <= fp && fp <= hi-2*WordSize; frames-- {
		frame := (*struct{ callerFP, returnPC uintptr })(unsafe.Add(nil, fp))
		hash = (hash<<23 | hash>>41) + uint64(frame.returnPC)*Golden
		fp = frame.callerFP
	}
	return hash ^ hash>>32
}
