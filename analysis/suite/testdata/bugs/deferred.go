package bugs

import (
	"compress/gzip"
	"io"
	"sync"
)

var zippers, locked sync.Pool

func closedTooLate(w io.Writer) {
	z := zippers.Get().(*gzip.Writer)
	z.Reset(w)
	defer z.Close() // want `z is used by a deferred call, which runs after the Put`
	zippers.Put(z)
}

type zipped struct{ z *gzip.Writer }

func (w *zipped) Close() error {
	if w.z == nil {
		return nil
	}
	defer zippers.Put(w.z) // want `w.z is Put and kept, so a second Close Puts it again`
	return w.z.Close()
}

// The rest are near misses.

type selfPutting struct{ data []byte }

func (s *selfPutting) Close() { locked.Put(s) }

type delegating struct{ inner *selfPutting }

func (d *delegating) Close() { d.inner.Close() }

func deferredInOrder(w io.Writer) {
	z := zippers.Get().(*gzip.Writer)
	defer zippers.Put(z)
	defer z.Close()
	z.Reset(w)
}

func closedUnlessDone(done bool) {
	z := zippers.Get().(*gzip.Writer)
	defer func() {
		if z != nil {
			z.Close()
		}
	}()
	if done {
		zippers.Put(z)
		z = nil
	}
}

func unlockedLast(s *struct{ sync.Mutex }) {
	s.Lock()
	defer s.Unlock()
	locked.Put(s)
}

type clears zipped

func (w *clears) Close() {
	zippers.Put(w.z)
	w.z = nil
}

type remembers struct {
	z      *gzip.Writer
	closed bool
}

func (w *remembers) Close() {
	if w.closed {
		return
	}
	w.closed = true
	zippers.Put(w.z)
}
