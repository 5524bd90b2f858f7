package costs

import (
	"bytes"
	"sync"
)

var (
	values, buffers, slices, blocks, encoders, points sync.Pool
	bySize                                            [8]sync.Pool
)

type (
	point   struct{ x, y int }
	encoder struct{ out []byte }
)

func (e *encoder) add(c byte) { e.out = append(e.out, c) }

func (e *encoder) trim() {
	if cap(e.out) > 1<<16 {
		e.out = nil
	}
}

func byValue(b []byte, p point, m map[int]int, x any) {
	values.Put(b) // want `Put allocates, as \[\]byte is not a pointer`
	values.Put(p) // want `Put allocates`
	values.Put(m)
	values.Put(x)
}

func unbounded(b *bytes.Buffer, s *[]byte, e *encoder) {
	b.Reset()
	buffers.Put(b) // want `b is Put however large it has grown`
	*s = (*s)[:0]
	slices.Put(s) // want `however large`
	e.out = e.out[:0]
	encoders.Put(e) // want `however large`
}

func reportedOnce(b *bytes.Buffer) {
	b.Reset()
	buffers.Put(b)
}

func bounded(b, sized *bytes.Buffer, e *encoder, block *[]byte, class int) {
	if b.Cap() <= 1<<16 {
		buffers.Put(b)
	}
	e.trim()
	encoders.Put(e)
	blocks.Put(block)
	bySize[class].Put(sized)
}
