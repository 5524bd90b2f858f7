package pool

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// An undo has the last bytes that were read. Their array may have been released since.
type undo struct {
	bytes  [utf8.UTFMax]byte
	length uint8 // 0 unless the last operation was a read
	isRune bool
}

// take consumes the bytes that the buffer's front starts with, and remembers the last.
func (b *Buffer) take(taken []byte) {
	b.undo = undo{length: 1}
	b.undo.bytes[0] = taken[len(taken)-1]
	b.consume(len(taken))
}

// Read moves the next bytes to p. It returns [io.EOF] if there are none, unless p is empty.
func (b *Buffer) Read(p []byte) (total int, err error) {
	b.undo.length = 0
	if b.Len() == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	for total < len(p) && b.Len() > 0 {
		n := copy(p[total:], b.front())
		b.take(p[total : total+n])
		total += n
	}
	return total, nil
}

// ReadByte removes the next byte, or returns [io.EOF].
func (b *Buffer) ReadByte() (byte, error) {
	var c [1]byte
	_, err := b.Read(c[:])
	return c[0], err
}

// ReadRune removes the next rune, or returns [io.EOF]. A byte that doesn't start valid UTF-8
// is read alone, as U+FFFD.
func (b *Buffer) ReadRune() (r rune, size int, err error) {
	b.undo.length = 0
	if b.Len() == 0 {
		return 0, 0, io.EOF
	}
	// The rune may go on in the next array.
	var encoded [utf8.UTFMax]byte
	n := 0
	for part := range b.parts {
		n += copy(encoded[n:], part)
		if n == len(encoded) {
			break
		}
	}
	r, size = utf8.DecodeRune(encoded[:n])
	_, _ = b.Read(encoded[:size])
	b.undo = undo{bytes: encoded, length: uint8(size), isRune: true}
	return r, size, nil
}

// ReadBytes removes the bytes up to and including the first delim, and returns a copy of them.
// If there is no delim, it returns all the bytes and [io.EOF].
func (b *Buffer) ReadBytes(delim byte) (line []byte, err error) {
	b.check()
	length, err := 0, io.EOF
	for part := range b.parts {
		if i := bytes.IndexByte(part, delim); i >= 0 {
			length, err = length+i+1, nil
			break
		}
		length += len(part)
	}
	if length > 0 {
		line = make([]byte, length)
	}
	_, _ = b.Read(line)
	return line, err
}

// ReadString is [Buffer.ReadBytes] for a string.
func (b *Buffer) ReadString(delim byte) (line string, err error) {
	read, err := b.ReadBytes(delim)
	// Nothing else has these bytes, so they need no second copy.
	return unsafe.String(unsafe.SliceData(read), len(read)), err
}

// Peek returns the next n bytes, and leaves them in the buffer. If there are fewer, it returns
// those and [io.EOF]. They are valid until the next call of any method but Len, Cap,
// Available or String.
func (b *Buffer) Peek(n int) ([]byte, error) {
	if n > b.Len() {
		return b.Bytes(), io.EOF
	}
	if n > len(b.front()) {
		b.join(b.Len())
	}
	return b.viewOfFront()[:n], nil
}

// Next removes the next n bytes, or all if there are fewer, and returns them. They are valid
// for as long as those of [Buffer.Peek].
func (b *Buffer) Next(n int) []byte {
	b.undo.length = 0
	n = min(n, b.Len())
	// Emptying an earlier array would release it, with the bytes that are to be returned.
	if b.before > 0 && n >= len(b.front()) {
		b.join(b.Len())
	}
	next := b.viewOfFront()[:n]
	if n > 0 {
		b.take(next)
	}
	return next
}

var (
	errUnreadByte = errors.New("pool: UnreadByte must come straight after a read")
	errUnreadRune = errors.New("pool: UnreadRune must come straight after ReadRune")
)

// UnreadByte puts back the last byte that was read. It fails unless the last operation read some.
func (b *Buffer) UnreadByte() error {
	b.check()
	if b.undo.length == 0 {
		return errUnreadByte
	}
	b.putBack(b.undo.bytes[b.undo.length-1 : b.undo.length])
	return nil
}

// UnreadRune puts back the last rune. It fails unless the last operation was a ReadRune that read one.
func (b *Buffer) UnreadRune() error {
	b.check()
	if b.undo.length == 0 || !b.undo.isRune {
		return errUnreadRune
	}
	b.putBack(b.undo.bytes[:b.undo.length])
	return nil
}

// putBack restores the bytes that were last read.
func (b *Buffer) putBack(taken []byte) {
	b.undo.length = 0
	// Those that came from the first array are still in it.
	kept := min(len(taken), b.read)
	b.read -= kept
	gone := taken[:len(taken)-kept]
	switch {
	case len(gone) == 0:
		// There is no more to do.
	case b.Len() == 0:
		b.tail = append(b.tail, gone...)
	default:
		a := b.owner().store.Get(len(gone))
		a.Data = append(a.Data, gone...)
		b.earlier = slices.Insert(b.earlier, b.first, a)
		b.before += len(gone)
	}
}

// WriteTo drains the buffer into w, with one Write for each array. If it must all
// go in one, write Bytes instead.
func (b *Buffer) WriteTo(w io.Writer) (total int64, err error) {
	b.undo.length = 0
	for b.Len() > 0 && err == nil {
		var n int
		front := b.front()
		n, err = w.Write(front)
		if n < 0 || n > len(front) {
			return total, errBadCount
		}
		if n < len(front) && err == nil {
			err = io.ErrShortWrite
		}
		b.consume(n)
		total += int64(n)
	}
	return total, err
}
