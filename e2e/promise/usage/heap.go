//go:build linux

package usage

import (
	"os"
	"runtime"
)

// Occupy and Churn take memory in pieces, which fit in any gap that a stack has left. Whether one large
// buffer finds a gap is chance, and would change the peak by its whole size.
const pieceBytes = 16 << 10

// Occupy has some bytes of the heap live and resident at once, and then drops them.
func Occupy(bytes int) {
	pieces := make([][]byte, bytes/pieceBytes)
	for i := range pieces {
		pieces[i] = Buffer(pieceBytes)
	}
	runtime.KeepAlive(pieces)
}

// Churn writes to some bytes of the heap, and keeps none of them.
func Churn(bytes int) {
	for range bytes / pieceBytes {
		Buffer(pieceBytes)
	}
}

// Buffer allocates some bytes on the heap, and writes to each of their pages.
//
//go:noinline
func Buffer(bytes int) []byte {
	buffer := make([]byte, bytes)
	for i := 0; i < bytes; i += os.Getpagesize() {
		buffer[i] = 1
	}
	return buffer
}
