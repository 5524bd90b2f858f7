package pool

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/presize-dev/presize/pool/internal/arrays"
	"github.com/presize-dev/presize/pool/internal/misuse"
)

// A Buffer is a queue of bytes, with every method of a [bytes.Buffer], whose memory comes
// from a pool.
//
// It grows by adding arrays, not by copying, unless there is little to copy. So
// writing and then sending with WriteTo moves each byte once. Bytes joins the arrays
// when it must.
//
// Package net/http doesn't know this type. As a request's body it is sent chunked, and
// can't be sent again after a redirect. Pass bytes.NewReader(b.Bytes()) instead.
//
// The zero value is an empty buffer, and may be Put. A Buffer must not be copied,
// and is not safe for concurrent use.
type Buffer struct {
	_ noCopy

	// The bytes are those of earlier[first:] and then tail, less the first few:
	//
	//	earlier[first]   earlier[first+1]   tail
	//	[..read..|xxxxx] [xxxxxxxxxxxxxxx]  [xxxxxx|..spare.]
	//	<------------- before ----------->
	//
	// What a small buffer touches comes first, to fit in a cache line.
	tail        []byte        // the written part of the last array
	last        *arrays.Array // nil if the buffer has no array
	pool        *Buffers
	reuses      uint8 // hits that are not yet in the pool's count
	untilSample int8  // Puts left until the pool next learns from this buffer
	samples     uint8 // how often it has done so
	idle        bool  // the buffer is in its pool
	needsReview bool  // the fields below may have changed, so Put must look at them
	undo        undo

	outgrew bool            // the first array was too small
	earlier []*arrays.Array // those before index first have been read and released
	first   int
	before  int // bytes in earlier[first:]
	read    int // bytes of the first array that have been read
	longest int // the greatest length before a read or a Reset
}

// noCopy has go vet report a copy of the struct that it is in.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

func (b *Buffer) check() {
	if misuse.Checking {
		misuse.Use(b)
	}
}

// Len returns the number of unread bytes.
func (b *Buffer) Len() int {
	b.check()
	return b.before + len(b.tail) - b.read
}

// Cap returns the capacity of all the buffer's arrays.
func (b *Buffer) Cap() int {
	b.check()
	total := cap(b.tail)
	for _, a := range b.earlier[b.first:] {
		total += cap(a.Data)
	}
	return total
}

// Available returns how many bytes can be written before the buffer needs another array.
func (b *Buffer) Available() int {
	b.check()
	return b.spare()
}

// AvailableBuffer returns an empty slice with a capacity of Available. Append to it, and pass
// the result to Write before any other call.
func (b *Buffer) AvailableBuffer() []byte {
	b.check()
	noteView(b.last)
	return b.tail[len(b.tail):]
}

// Write appends p. Its error is always nil.
func (b *Buffer) Write(p []byte) (int, error) {
	b.check()
	b.undo.length = 0
	if n := len(b.tail); len(p) <= cap(b.tail)-n {
		b.tail = b.tail[:n+len(p)]
		return copy(b.tail[n:], p), nil
	}
	spill(b, p)
	return len(p), nil
}

// WriteString appends s. Its error is always nil.
func (b *Buffer) WriteString(s string) (int, error) {
	b.check()
	b.undo.length = 0
	if n := len(b.tail); len(s) <= cap(b.tail)-n {
		b.tail = b.tail[:n+len(s)]
		return copy(b.tail[n:], s), nil
	}
	spill(b, s)
	return len(s), nil
}

// WriteByte appends c. Its error is always nil.
func (b *Buffer) WriteByte(c byte) error {
	b.check()
	b.undo.length = 0
	if len(b.tail) == cap(b.tail) {
		b.extend(1)
	}
	b.tail = append(b.tail, c)
	return nil
}

// WriteRune appends r as UTF-8. Its error is always nil.
func (b *Buffer) WriteRune(r rune) (int, error) {
	var encoded [utf8.UTFMax]byte
	return b.Write(utf8.AppendRune(encoded[:0], r))
}

// Grow makes room for size more bytes, in one array with those that are there. It
// panics if size is negative, or would take the buffer over 64 GiB.
func (b *Buffer) Grow(size int) {
	arrays.CheckSize(size, b.Len())
	b.undo.length = 0
	if size > b.spare() {
		b.outgrew = true
		b.join(b.Len() + max(size, b.Len()/2))
	}
}

var errBadCount = errors.New("pool: a Read or Write returned an impossible count")

// ReadFrom appends all that r has. It returns no error at the end of r.
func (b *Buffer) ReadFrom(r io.Reader) (total int64, err error) {
	b.check()
	b.undo.length = 0
	for err == nil {
		// Some readers lose what doesn't fit, or are slow in small steps.
		const least = 512
		if b.spare() == 0 || total == 0 && b.spare() < least {
			b.extend(least)
		}
		var n int
		n, err = r.Read(b.tail[len(b.tail):cap(b.tail)])
		if n < 0 || n > b.spare() {
			return total, errBadCount
		}
		b.tail = b.tail[:len(b.tail)+n]
		total += int64(n)
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}

// Bytes returns the unread bytes. They are valid until the buffer is next written
// to, read from, grown or truncated. As with a [bytes.Buffer], only the buffer itself can then
// overwrite them. After Reset or Put, another owner can.
func (b *Buffer) Bytes() []byte {
	if length := b.Len(); b.before > 0 {
		b.join(length)
	}
	noteView(b.last)
	return b.tail[b.read:]
}

// String returns a copy of the unread bytes.
func (b *Buffer) String() string {
	if b == nil {
		return "<nil>"
	}
	var text strings.Builder
	text.Grow(b.Len())
	for part := range b.parts {
		text.Write(part)
	}
	return text.String()
}

// Reset empties the buffer. It keeps its first array.
func (b *Buffer) Reset() {
	b.noteLength()
	b.forgetViews()
	if b.before > 0 {
		kept := b.earlier[b.first]
		b.first++
		b.replaceAll(kept)
	}
	b.tail, b.read = b.tail[:0], 0
	b.undo.length = 0
}

// Truncate keeps the first n unread bytes, and drops the rest. It panics if n is negative or
// more than Len.
func (b *Buffer) Truncate(n int) {
	length := b.Len()
	if n < 0 || n > length {
		panic(fmt.Sprintf("pool: Truncate to %d bytes, of %d", n, length))
	}
	if n == 0 {
		b.Reset()
		return
	}
	b.noteLength()
	b.undo.length = 0
	excess := length - n
	for excess >= len(b.tail) {
		excess -= len(b.tail)
		b.dropLast()
	}
	b.tail = b.tail[:len(b.tail)-excess]
}
