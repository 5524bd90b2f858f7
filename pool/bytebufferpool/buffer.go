// Package bytebufferpool is a drop-in for github.com/valyala/bytebufferpool v1.0.0:
// change the import, and nothing else.
//
// It reuses large buffers without hoarding them, writes to no shared memory while
// sizes are steady, and ignores a second Put. The build tag pooldebug works as in
// package [pool], which is the better choice for new code.
package bytebufferpool

import (
	"io"

	"github.com/presize-dev/presize/pool/internal/arrays"
	"github.com/presize-dev/presize/pool/internal/misuse"
)

// A ByteBuffer is a slice with methods that append to it. The zero value is empty.
type ByteBuffer struct {
	// B may be read, appended to and replaced. The methods grow it through the pool,
	// which append can't.
	B []byte

	// It must have no other field: programs may write ByteBuffer{b}.
}

func (b *ByteBuffer) check() {
	if misuse.Checking {
		misuse.Use(b)
	}
}

func (b *ByteBuffer) reserve(more int) {
	b.check()
	if more > cap(b.B)-len(b.B) {
		b.grow(more)
	}
}

// grow leaves the old array to the collector, since the caller may have a view of it.
func (b *ByteBuffer) grow(more int) {
	size := max(len(b.B)+more, 2*len(b.B))
	if size > arrays.Largest.Size() {
		size = max(len(b.B)+more, len(b.B)+len(b.B)/4)
	}
	if class := arrays.Within(cap(b.B)); class >= arrays.Smallest && class <= arrays.Largest {
		size = max(size, jumps[class].Take().Size())
	}
	b.B = append(take(size, &defaultPool.tally), b.B...)
}

// Len returns len(b.B).
func (b *ByteBuffer) Len() int { return len(b.Bytes()) }

// Bytes returns b.B.
func (b *ByteBuffer) Bytes() []byte {
	b.check()
	return b.B
}

// String returns a copy of b.B.
func (b *ByteBuffer) String() string { return string(b.Bytes()) }

// Reset empties b.B, and keeps its array.
func (b *ByteBuffer) Reset() { b.B = b.Bytes()[:0] }

// Write appends p. Its error is always nil.
func (b *ByteBuffer) Write(p []byte) (int, error) {
	b.reserve(len(p))
	n := len(b.B)
	b.B = b.B[:n+len(p)]
	return copy(b.B[n:], p), nil
}

// WriteString appends s. Its error is always nil.
func (b *ByteBuffer) WriteString(s string) (int, error) {
	b.reserve(len(s))
	n := len(b.B)
	b.B = b.B[:n+len(s)]
	return copy(b.B[n:], s), nil
}

// WriteByte appends c. Its error is always nil.
func (b *ByteBuffer) WriteByte(c byte) error {
	b.reserve(1)
	b.B = append(b.B, c)
	return nil
}

// Set replaces the bytes with a copy of p.
func (b *ByteBuffer) Set(p []byte) {
	b.Reset()
	_, _ = b.Write(p)
}

// SetString replaces the bytes with a copy of s.
func (b *ByteBuffer) SetString(s string) {
	b.Reset()
	_, _ = b.WriteString(s)
}

// ReadFrom appends all that r has. It returns no error at the end of r.
func (b *ByteBuffer) ReadFrom(r io.Reader) (total int64, err error) {
	for err == nil {
		var n int
		b.reserve(1)
		n, err = r.Read(b.B[len(b.B):cap(b.B)])
		b.B = b.B[:len(b.B)+n]
		total += int64(n)
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}

// WriteTo writes b.B to w in one call, and leaves it as it is.
func (b *ByteBuffer) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(b.Bytes())
	return int64(n), err
}
