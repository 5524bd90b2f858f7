package bugs

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/presize-dev/presize/pool"
	"github.com/presize-dev/presize/pool/bytebufferpool"

	"example.test/fixtures/wrap"
)

var (
	blocks  sync.Pool
	buffers pool.Buffers
	frames  pool.Slices
	last    []byte
)

type reply struct {
	body []byte
	buf  *bytes.Buffer
}

func used(w io.Writer) {
	b := wrap.Get()
	wrap.Put(b)
	b.WriteTo(w) // want `b is used after the Put on line 32`
}

func viewUsed(w io.Writer) int {
	b := wrap.Get()
	data := bytes.TrimSpace(b.Bytes())
	wrap.Put(b)
	w.Write(data) // want `data, a view of a pooled value, is used after`
	return len(data)
}

func returned() []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	return b.Bytes() // want `b.Bytes\(\) is returned, and outlives the Put`
}

func returnedByName() (out []byte, err error) {
	p := blocks.Get().(*[]byte)
	defer func() { blocks.Put(p) }()
	out = (*p)[:8]
	return // want `out is returned`
}

func returnedInside() (*reply, error) {
	b := bytebufferpool.Get()
	defer bytebufferpool.Put(b)
	return &reply{body: b.B}, nil // want `is returned`
}

func returnedAsReader() io.Reader {
	b := buffers.Get()
	defer buffers.Put(b)
	return bytes.NewReader(b.Bytes()) // want `is returned`
}

func returnedAsString() string {
	e := wrap.NewEncoder()
	defer e.Free()
	return unsafe.String(&e.Bytes()[0], 1) // want `is returned`
}

func loanEnded() []byte {
	frame, loan := frames.Get(10)
	defer frames.Put(loan)
	return append(frame, 1) // want `is returned`
}

func arrayReturned() []byte {
	block := blocks.Get().(*[64]byte)
	defer blocks.Put(block)
	return block[:] // want `is returned`
}

func stored(r *reply, cache map[string][]byte) {
	a, b, c := wrap.Get(), wrap.Get(), wrap.Get()
	defer wrap.Put(a)
	defer wrap.Put(b)
	r.body = a.Bytes()     // want `stored in r.body`
	cache["k"] = b.Bytes() // want `stored in cache`
	last = c.Bytes()       // want `stored in last`
	wrap.Put(c)
}

func sent(out chan []byte) {
	b := wrap.Get()
	out <- b.Bytes() // want `sent on a channel`
	wrap.Put(b)
}

func captured() {
	b := wrap.Get()
	defer wrap.Put(b)
	go func() { os.Stdout.Write(b.Bytes()) }() // want `captured by a goroutine`
}

func (r *reply) field() {
	wrap.Put(r.buf)
	r.buf.WriteString("x") // want `r.buf is used after`
}

func throughALocal() []byte {
	var r reply
	b := wrap.Get()
	defer wrap.Put(b)
	r.body = b.Bytes()
	return r.body // want `r.body is returned`
}

type typed[T any] struct{ idle sync.Pool }

func (p *typed[T]) Borrow() T  { return p.idle.Get().(T) }
func (p *typed[T]) Return(v T) { p.idle.Put(v) }

func fromAGenericPool(p *typed[*bytes.Buffer]) []byte {
	b := p.Borrow()
	defer p.Return(b)
	return b.Bytes() // want `is returned`
}

func newIfThePoolIsEmpty() *reply {
	b, ok := blocks.Get().(*bytes.Buffer)
	if !ok {
		b = new(bytes.Buffer)
	}
	defer blocks.Put(b) // want `however large`
	r := new(reply)
	r.body = b.Bytes()
	return r // want `r is returned`
}

func besideOtherParameters(kind *reply, b *bytes.Buffer) []*reply {
	defer wrap.Put(b)
	return []*reply{kind, {body: b.Bytes()}} // want `is returned`
}

func putInABranch(fail bool) {
	b := wrap.Get()
	if fail {
		wrap.Put(b)
	}
	b.WriteString("x") // want `b is used after the Put`
}

// The rest are near misses.

func copied() ([]byte, []byte, []byte, string, string, int) {
	b := wrap.Get()
	defer wrap.Put(b)
	data := b.Bytes()
	return bytes.Clone(data), slices.Clone(data), append(data[:0:0], data...), string(data), b.String(), b.Len()
}

func notPut(fail bool) (*bytes.Buffer, error) {
	b := wrap.Get()
	if fail {
		wrap.Put(b)
		return nil, errors.New("failed")
	}
	return b, nil
}

func putOnFailure() (b *bytes.Buffer, err error) {
	b = wrap.Get()
	defer func() {
		if err != nil {
			wrap.Put(b)
		}
	}()
	return b, nil
}

func gotAgain(n int) {
	b := wrap.Get()
	for range n {
		b.WriteString("x")
		wrap.Put(b)
		b = wrap.Get()
	}
	wrap.Put(b)
}

func detached() ([]byte, string, []error) {
	e := wrap.NewEncoder()
	defer e.Free()
	return e.Detach(), e.Name, e.Errs
}

func shared(e *wrap.Encoder) int {
	e.Unref()
	e.Unref()
	return len(e.Bytes())
}

func waitedFor(out chan []byte, done chan bool) {
	a, b := wrap.Get(), wrap.Get()
	defer wrap.Put(a)
	var wg sync.WaitGroup
	wg.Add(1)
	go func() { defer wg.Done(); a.WriteString("x") }()
	wg.Wait()
	out <- b.Bytes()
	<-done
	wrap.Put(b)
}

func handedOn(out chan *bytes.Buffer) {
	a, b := wrap.Get(), wrap.Get()
	go func() { defer wrap.Put(a); a.WriteString("x") }()
	select {
	case out <- b:
	default:
		wrap.Put(b)
	}
}

func lent(r *reply) {
	b := wrap.Get()
	r.body = b.Bytes()
	r.field()
	r.body = nil
	wrap.Put(b)
}

func correlated(small bool) {
	b := wrap.Get()
	if small {
		wrap.Put(b)
	}
	if !small {
		b.WriteString("x")
	}
}

func each(all []*bytes.Buffer) {
	for _, b := range all {
		b.WriteString("x")
		wrap.Put(b)
	}
}

func silenced() []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	//presize:ignore useafterput the caller holds the only lock
	return b.Bytes()
}

func silencedWithoutReason() []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	return b.Bytes() /* presize:ignore useafterput */ // want `needs a reason`
}

func asWriter(r *reply) {
	b := wrap.Get()
	defer wrap.Put(b)
	r.buf = b
	r.open()
}

func besideAnError(w io.Writer) (b *bytes.Buffer, err error) {
	b = wrap.Get()
	if _, err = b.WriteTo(w); err != nil {
		wrap.Put(b)
		return
	}
	return
}
