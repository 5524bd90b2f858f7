package pool

import (
	"cmp"
	"sync/atomic"

	"github.com/presize-dev/presize/pool/internal/arrays"
	"github.com/presize-dev/presize/pool/internal/misuse"
)

// How a Buffer gets, joins and releases its arrays. No array in earlier is empty.

func (b *Buffer) owner() *Buffers { return cmp.Or(b.pool, &unowned) }

func (b *Buffer) spare() int { return cap(b.tail) - len(b.tail) }

func (b *Buffer) use(a *arrays.Array) { b.last, b.tail = a, a.Data }

// spill writes what doesn't fit in the last array.
func spill[Bytes []byte | string](b *Buffer, p Bytes) {
	if size := b.sizeToMoveTo(len(p)); size > 0 {
		// p may be the buffer's own bytes, so their array is released last.
		joined := b.copyTo(size)
		joined.Data = append(joined.Data, p...)
		b.replaceAll(joined)
		return
	}
	fits := b.spare()
	b.tail = append(b.tail, p[:fits]...)
	b.addArray(len(p) - fits)
	b.tail = append(b.tail, p[fits:]...)
}

// extend makes room for some bytes in the last array.
func (b *Buffer) extend(more int) {
	if size := b.sizeToMoveTo(more); size > 0 {
		b.join(size)
	} else {
		b.addArray(more)
	}
}

// sizeToMoveTo returns the size of one array for all the bytes and some more, or 0 if
// there are too many to be worth copying.
func (b *Buffer) sizeToMoveTo(more int) int {
	const fewBytes = 512 // copying these is cheaper than keeping track of one more array
	length := b.Len()
	arrays.CheckSize(more, length)
	size := max(length+more, 2*length)
	if b.last == nil {
		return max(size, b.owner().start.Class().Size())
	}
	if jump := b.owner().jump.Class(); !b.outgrew && jump != 0 {
		size = max(size, jump.Size())
	}
	b.outgrew, b.needsReview = true, true
	if length > fewBytes && length > size/4 {
		return 0
	}
	return size
}

// addArray doubles a small buffer. A large one grows by an eighth, in arrays of a
// few sizes that any other can use next.
func (b *Buffer) addArray(least int) {
	const step = 64 << 10 // where doubling stops, so that the last array wastes little
	length := b.Len()
	size := min(max(min(length, step), length/8), arrays.Largest.Size())
	// A buffer that is read as it is written would otherwise lengthen its list for ever.
	if b.first > len(b.earlier)/2 {
		kept := copy(b.earlier, b.earlier[b.first:])
		clear(b.earlier[kept:])
		b.earlier, b.first = b.earlier[:kept], 0
	}
	if len(b.tail) > 0 {
		b.last.Data = b.tail
		b.earlier = append(b.earlier, b.last)
		b.before += len(b.tail)
	} else {
		b.release(b.last)
	}
	b.use(b.owner().store.Get(max(least, arrays.Within(size).Size())))
}

// dropLast releases the last array, and makes the one before it last.
func (b *Buffer) dropLast() {
	b.release(b.last)
	end := len(b.earlier) - 1
	b.use(b.earlier[end])
	b.earlier[end] = nil
	b.earlier = b.earlier[:end]
	b.before -= len(b.tail)
}

// join moves the unread bytes to one array of at least size.
func (b *Buffer) join(size int) { b.replaceAll(b.copyTo(size)) }

func (b *Buffer) copyTo(size int) *arrays.Array {
	joined := b.owner().store.Get(size)
	for part := range b.parts {
		joined.Data = append(joined.Data, part...)
	}
	return joined
}

func (b *Buffer) replaceAll(with *arrays.Array) {
	b.releaseAll()
	b.use(with)
	b.needsReview = true
}

// parts yields the unread bytes.
func (b *Buffer) parts(yield func([]byte) bool) {
	skip := b.read
	for _, a := range b.earlier[b.first:] {
		if !yield(a.Data[skip:]) {
			return
		}
		skip = 0
	}
	yield(b.tail[skip:])
}

// front returns the unread bytes of the first array.
func (b *Buffer) front() []byte {
	if b.before > 0 {
		return b.earlier[b.first].Data[b.read:]
	}
	return b.tail[b.read:]
}

// noteLength is called before the buffer shrinks, so that its pool learns how long it was.
func (b *Buffer) noteLength() {
	b.longest = max(b.longest, b.Len())
	b.needsReview = true
}

// consume drops n bytes of front.
func (b *Buffer) consume(n int) {
	b.noteLength()
	b.read += n
	if len(b.front()) > 0 {
		return
	}
	b.read = 0
	if b.before == 0 {
		b.tail = b.tail[:0]
		return
	}
	a := b.earlier[b.first]
	b.earlier[b.first] = nil
	b.first++
	b.before -= len(a.Data)
	b.release(a)
}

func (b *Buffer) releaseAll() {
	for _, a := range b.earlier[b.first:] {
		b.release(a)
	}
	if b.last != nil {
		b.release(b.last)
	}
	clear(b.earlier)
	b.earlier, b.first, b.before, b.read = b.earlier[:0], 0, 0, 0
}

// noteView takes the array that a slice is about to be handed out of, or nil.
func noteView(a *arrays.Array) {
	switch {
	case a == nil:
	case misuse.Racing:
		// Several goroutines may look at the bytes at once, as at those of a bytes.Buffer.
		atomic.StoreUint32(&a.Viewed, 1)
	default:
		a.Viewed = 1
	}
}

// viewOfFront returns front, for a caller that may keep it.
func (b *Buffer) viewOfFront() []byte {
	if b.before > 0 {
		noteView(b.earlier[b.first])
	} else {
		noteView(b.last)
	}
	return b.front()
}

func (b *Buffer) forgetViews() {
	for _, a := range b.earlier[b.first:] {
		a.Viewed = 0
	}
	if b.last != nil {
		b.last.Viewed = 0
	}
}

// release leaves an array to the collector if there may be a view of it, as a bytes.Buffer does.
func (b *Buffer) release(a *arrays.Array) {
	if a.Viewed != 0 {
		return
	}
	if misuse.Checking {
		misuse.Release(a, a.Data)
		return
	}
	p := b.owner()
	p.store.Put(a, p.Zero)
}

func (b *Buffer) arrays() (all [][]byte) {
	for _, a := range b.earlier[b.first:] {
		all = append(all, a.Data)
	}
	return append(all, b.tail)
}
