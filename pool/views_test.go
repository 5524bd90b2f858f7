package pool_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/presize-dev/presize/pool"
)

func TestAViewNeverShowsAnotherOwnersBytes(t *testing.T) {
	views := map[string]func(*pool.Buffer) []byte{
		"Bytes":           (*pool.Buffer).Bytes,
		"Next":            func(b *pool.Buffer) []byte { return b.Next(20) },
		"Peek":            func(b *pool.Buffer) []byte { view, _ := b.Peek(20); return view },
		"AvailableBuffer": func(b *pool.Buffer) []byte { return append(b.AvailableBuffer(), "mine"...) },
	}
	afterwards := map[string]func(*pool.Buffer){
		"Bytes":    func(b *pool.Buffer) { b.Bytes() },
		"Grow":     func(b *pool.Buffer) { b.Grow(1 << 20) },
		"WriteTo":  func(b *pool.Buffer) { _, _ = b.WriteTo(io.Discard) },
		"Truncate": func(b *pool.Buffer) { b.Truncate(1) },
	}
	for viewName, viewOf := range views {
		for name, then := range afterwards {
			for _, size := range []int{40, 1000, 70_000} {
				var p pool.Buffers
				b := p.Get()
				_, _ = b.Write(bytes.Repeat([]byte("a"), size))
				view := viewOf(b)
				_, _ = b.Write(bytes.Repeat([]byte("b"), 100_000))
				then(b)
				for length := 64; length <= 256<<10; length *= 2 {
					for range 4 {
						other := p.Get()
						other.Grow(length)
						_, _ = other.Write(bytes.Repeat([]byte("X"), length))
					}
				}
				if bytes.ContainsAny(view, "X\xdb") {
					t.Errorf("a view from %s of %d bytes is another's after %s", viewName, size, name)
				}
			}
		}
	}
}
