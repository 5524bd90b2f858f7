package wrap

import (
	"bytes"
	"sync"
	"sync/atomic"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func Get() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func Put(b *bytes.Buffer) {
	if b == nil || b.Cap() > 1<<16 {
		return
	}
	b.Reset()
	buffers.Put(b)
}

var dirty = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func GetDirty() *bytes.Buffer { return dirty.Get().(*bytes.Buffer) }

func GetClean() *bytes.Buffer {
	b := GetDirty()
	b.Reset()
	return b
}

func PutDirty(b *bytes.Buffer) {
	if n := b.Cap(); n < 1<<16 {
		dirty.Put(b)
	}
}

type Encoder struct {
	out  []byte
	Name string
	Errs []error
	refs atomic.Int32
}

var encoders sync.Pool

func NewEncoder() *Encoder {
	e := encoders.Get().(*Encoder)
	e.out, e.Errs = e.out[:0], nil
	return e
}

func (e *Encoder) Bytes() []byte { return e.out }

func (e *Encoder) Detach() []byte {
	out := e.out
	e.out = nil
	return out
}

func (e *Encoder) Free() { encoders.Put(e) }

func (e *Encoder) Unref() {
	if e.refs.Add(-1) == 0 {
		e.Free()
	}
}
