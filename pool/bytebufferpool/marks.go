package bytebufferpool

import (
	"encoding/binary"
	"math/rand/v2"
	"unsafe"
)

// A ByteBuffer has no room for state, so what must be known of it is written in its
// array, while that is the pool's. A Reset after Put doesn't erase that, and two
// buffers that share an array share it too.

const markSize = 8

// secret keeps anyone's data from looking like a mark.
var secret = rand.Uint64() | 1<<63

func lastWord(array []byte) []byte { return array[cap(array)-markSize : cap(array)] }

func idleMark(word []byte) uint64 { return secret ^ uint64(uintptr(unsafe.Pointer(&word[0]))) }

func isIdle(array []byte) bool {
	if cap(array) < markSize {
		return false
	}
	word := lastWord(array)
	return binary.NativeEndian.Uint64(word) == idleMark(word)
}

func markIdle(array []byte) {
	binary.NativeEndian.PutUint64(lastWord(array), idleMark(lastWord(array)))
}

func markInUse(array []byte) { binary.NativeEndian.PutUint64(lastWord(array), 0) }

// A buffer that is reset before Put doesn't say how long it was. Two canaries show how far
// its array was written: one at half, for whether the class below would have done, and one at
// a sixteenth, for whether the array is far too large.

func canaryOffsets(array []byte) [2]int { return [2]int{cap(array) / 16, cap(array) / 2} }

// canary is a pattern that data is unlikely to have. A pool that zeroes must leave zeros.
func canary(zero bool) uint64 {
	if zero {
		return 0
	}
	return 0x9d_e3_51_c7_0b_a6_f4_28
}

func writeCanaries(array []byte, zero bool) {
	for _, at := range canaryOffsets(array) {
		binary.NativeEndian.PutUint64(array[at:at+markSize], canary(zero))
	}
}

// highWaterMark returns a length that the array has stayed within.
func highWaterMark(array []byte, zero bool) int {
	for _, at := range canaryOffsets(array) {
		if binary.NativeEndian.Uint64(array[at:at+markSize]) == canary(zero) {
			return at
		}
	}
	return cap(array)
}
