package bugs

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/presize-dev/presize/pool"

	"example.test/fixtures/wrap"
)

var (
	plain, lines, apart sync.Pool
	careless            = pool.Objects[bytes.Buffer]{Keep: func(b *bytes.Buffer) bool { return b.Cap() < 100 }}
)

func neverReset(name string) string {
	b := wrap.GetDirty()
	defer wrap.PutDirty(b)
	fmt.Fprint(b, name) // want `b is appended to, but is reset neither after Get nor before the Put`
	return b.String()
}

func sliceNeverReset(w io.Writer) {
	p := lines.Get().(*[]byte)
	*p = append(*p, '\n') // want `reset neither`
	if w.Write(*p); cap(*p) < 100 {
		lines.Put(p)
	}
}

func objectNeverReset() {
	b := careless.Get()
	b.WriteByte(1) // want `reset neither`
	careless.Put(b)
}

func (r *reply) open() {
	b := apart.Get().(*bytes.Buffer)
	b.WriteString("HTTP") // want `nor before any Put`
	r.buf = b
}

func (r *reply) finish() {
	if r.buf.Cap() < 100 {
		apart.Put(r.buf)
	}
}

// The rest are near misses.

func resetSomewhere(w io.Writer) {
	a, b, c, d, e := wrap.GetClean(), wrap.GetDirty(), wrap.Get(), wrap.GetDirty(), buffers.Get()
	defer func() { d.Reset(); wrap.PutDirty(d) }()
	for _, each := range []io.Writer{a, b, c, d, e} {
		_ = each
	}
	a.WriteString("x")
	b.WriteString("x")
	c.WriteString("x")
	d.WriteString("x")
	e.WriteString("x")
	b.WriteTo(w)
	wrap.PutDirty(a)
	wrap.PutDirty(b)
	wrap.Put(c)
	buffers.Put(e)
}

func overwritten(r io.Reader) {
	p := plain.Get().(*[]byte)
	defer plain.Put(p)
	r.Read(*p)
}

func truncated(w io.Writer) {
	p := lines.Get().(*[]byte)
	line := append((*p)[:0], 1)
	line = append(line, 2)
	w.Write(line)
	if *p = line; cap(line) < 100 {
		lines.Put(p)
	}
}
