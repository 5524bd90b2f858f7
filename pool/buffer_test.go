package pool

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/iotest"
)

// limitedWriter fails once it has taken some bytes.
type limitedWriter struct {
	bytes.Buffer
	left int
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	n, _ := w.Buffer.Write(p[:min(len(p), w.left)])
	if w.left -= n; n < len(p) {
		return n, io.ErrClosedPipe
	}
	return n, nil
}

type queue interface {
	io.ReadWriter
	io.ByteReader
	io.ByteWriter
	io.StringWriter
	io.ReaderFrom
	io.WriterTo
	WriteRune(rune) (int, error)
	Bytes() []byte
	String() string
	Len() int
	Grow(int)
	Reset()
}

type outcome struct {
	n    int64
	err  error
	text string
}

func apply(q queue, op int, data []byte) (o outcome) {
	var n int
	switch op {
	case 0, 1, 2:
		n, o.err = q.Write(data)
	case 3:
		n, o.err = q.WriteString(string(data))
	case 4:
		o.err = q.WriteByte(byte(len(data)))
	case 5:
		n, o.err = q.WriteRune(rune(len(data)*31 - 1))
	case 6:
		o.n, o.err = q.ReadFrom(iotest.HalfReader(bytes.NewReader(data)))
	case 7:
		o.n, o.err = q.ReadFrom(io.MultiReader(bytes.NewReader(data), iotest.ErrReader(io.ErrClosedPipe)))
	case 8, 9:
		into := make([]byte, len(data))
		n, o.err = q.Read(into)
		o.text = string(into)
	case 10:
		c, err := q.ReadByte()
		n, o.err = int(c), err
	case 11:
		w := limitedWriter{left: len(data)}
		o.n, o.err = q.WriteTo(&w)
		o.text = w.String()
	case 12:
		o.text = string(q.Bytes())
	case 13:
		o.text = q.String()
	case 14:
		q.Grow(len(data))
	default:
		q.Reset()
	}
	o.n += int64(n)
	return o
}

// The goroutines share pools, so an array with two owners shows as wrong bytes.
func TestBufferBehavesAsBytesBuffer(t *testing.T) {
	pools := []*Buffers{{}, {Zero: true}}
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			random := rand.New(rand.NewPCG(seed, 0))
			noise := make([]byte, 1<<18)
			for i := range noise {
				noise[i] = byte(random.Uint32())
			}
			for round := range 300 {
				got, want := new(Buffer), new(bytes.Buffer)
				if round%10 != 0 {
					got = pools[random.IntN(2)].Get()
				}
				for range random.IntN(40) {
					op, data := random.IntN(16), noise[random.IntN(1<<17):][:random.IntN(1<<random.IntN(18))]
					if apply(got, op, data) != apply(want, op, data) || got.Len() != want.Len() {
						t.Errorf("seed %d, round %d: operation %d differs", seed, round, op)
						return
					}
				}
				pools[random.IntN(2)].Put(got)
			}
		}()
	}
	wg.Wait()
}

type liar int

func (n liar) Read([]byte) (int, error)  { return int(n), nil }
func (n liar) Write([]byte) (int, error) { return int(n), nil }

func TestImpossibleCountsExposeNoStaleBytes(t *testing.T) {
	for _, n := range []liar{-1, 1 << 30} {
		var b Buffer
		_, _ = b.WriteString("kept")
		_, readErr := b.ReadFrom(n)
		if _, writeErr := b.WriteTo(n); readErr == nil || writeErr == nil || b.String() != "kept" {
			t.Errorf("with %d: %v, %v and %q", n, readErr, writeErr, &b)
		}
		if _, err := b.WriteTo(liar(1)); !errors.Is(err, io.ErrShortWrite) || b.String() != "ept" {
			t.Errorf("a short write gives %v and %q", err, &b)
		}
	}
}

func TestABufferCanBeGivenItsOwnBytes(t *testing.T) {
	p := Buffers{Zero: true}
	for size := 1; size < 5000; size += 99 {
		b := p.Get()
		_, _ = b.Write(bytes.Repeat([]byte{1}, size))
		for range 3 {
			_, _ = b.Write(b.Bytes())
		}
		if bytes.Count(b.Bytes(), []byte{1}) != 8*size {
			t.Fatalf("from %d bytes, some were lost", size)
		}
		p.Put(b)
	}
}
