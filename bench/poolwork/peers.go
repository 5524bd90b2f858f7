package main

import (
	"bytes"
	"sync"

	"github.com/bytedance/gopkg/lang/mcache"
	libp2p "github.com/libp2p/go-buffer-pool"
	valyala "github.com/valyala/bytebufferpool"
	"google.golang.org/grpc/mem"

	"github.com/presize-dev/presize/pool"
	dropin "github.com/presize-dev/presize/pool/bytebufferpool"
)

// A peer is one pool, used as its authors intend.
type peer interface {
	// cycle gets, writes a chunk and puts, n times, with no call of ours in between.
	cycle(n int)
	slot() slot
}

// A slot holds one buffer at a time.
type slot interface {
	get()
	write([]byte)
	finish() (length int)
	put()
}

var peers = map[string]peer{
	"local":          &local{},
	"sync.Pool":      &standard{},
	"bytebufferpool": &original{},
	"libp2p":         &p2p{},
	"grpc":           &grpcMem{},
	"mcache":         &byteDance{},
	"Slices":         &ourSlices{},
	"Buffers":        &ourBuffers{},
	"Buffers,Bytes":  &ourBuffers{joined: true},
	"drop-in":        &ourDropIn{},
	"drop-in,append": &ourDropIn{raw: true},
}

type local struct{ b []byte }

func (*local) cycle(n int) {
	s := make([]byte, 0, len(chunk))
	for range n {
		s = append(s[:0], chunk...)
	}
}
func (*local) slot() slot       { return &local{} }
func (s *local) get()           { s.b = s.b[:0] }
func (s *local) write(p []byte) { s.b = append(s.b, p...) }
func (s *local) finish() int    { return len(s.b) }
func (s *local) put()           {}

var standardPool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

type standard struct{ b *bytes.Buffer }

func (*standard) cycle(n int) {
	for range n {
		b := standardPool.Get().(*bytes.Buffer)
		b.Write(chunk)
		b.Reset()
		standardPool.Put(b)
	}
}
func (*standard) slot() slot       { return &standard{} }
func (s *standard) get()           { s.b = standardPool.Get().(*bytes.Buffer) }
func (s *standard) write(p []byte) { s.b.Write(p) }
func (s *standard) finish() int    { return s.b.Len() }
func (s *standard) put()           { s.b.Reset(); standardPool.Put(s.b) }

type original struct{ b *valyala.ByteBuffer }

func (*original) cycle(n int) {
	for range n {
		b := valyala.Get()
		_, _ = b.Write(chunk)
		valyala.Put(b)
	}
}
func (*original) slot() slot       { return &original{} }
func (s *original) get()           { s.b = valyala.Get() }
func (s *original) write(p []byte) { _, _ = s.b.Write(p) }
func (s *original) finish() int    { return s.b.Len() }
func (s *original) put()           { valyala.Put(s.b) }

type p2p struct{ b libp2p.Buffer }

func (*p2p) cycle(n int) {
	for range n {
		b := libp2p.Get(len(chunk))
		copy(b, chunk)
		libp2p.Put(b)
	}
}
func (*p2p) slot() slot       { return &p2p{} }
func (s *p2p) get()           {}
func (s *p2p) write(p []byte) { _, _ = s.b.Write(p) }
func (s *p2p) finish() int    { return s.b.Len() }
func (s *p2p) put()           { s.b.Reset() }

type grpcMem struct{ b mem.BufferSlice }

func (*grpcMem) cycle(n int) {
	for range n {
		b := mem.DefaultBufferPool().Get(len(chunk))
		copy(*b, chunk)
		mem.DefaultBufferPool().Put(b)
	}
}
func (*grpcMem) slot() slot       { return &grpcMem{} }
func (s *grpcMem) get()           {}
func (s *grpcMem) write(p []byte) { _, _ = mem.NewWriter(&s.b, mem.DefaultBufferPool()).Write(p) }
func (s *grpcMem) finish() int    { return s.b.Len() }
func (s *grpcMem) put()           { s.b.Free(); s.b = nil }

// mcache has no buffer, so this doubles through it.
type byteDance struct{ b []byte }

func (*byteDance) cycle(n int) {
	for range n {
		b := mcache.Malloc(len(chunk))
		copy(b, chunk)
		mcache.Free(b)
	}
}
func (*byteDance) slot() slot { return &byteDance{} }
func (s *byteDance) get()     { s.b = mcache.Malloc(0, kib) }
func (s *byteDance) write(p []byte) {
	if old := s.b; len(old)+len(p) > cap(old) {
		s.b = append(mcache.Malloc(0, len(old)+len(p)), old...)
		mcache.Free(old)
	}
	s.b = append(s.b, p...)
}
func (s *byteDance) finish() int { return len(s.b) }
func (s *byteDance) put()        { mcache.Free(s.b) }

var slicePool pool.Slices

// ourSlices is for known sizes, and so only for the loads of one chunk.
type ourSlices struct {
	b    []byte
	loan pool.Loan
}

func (*ourSlices) cycle(n int) {
	for range n {
		b, loan := slicePool.Get(len(chunk))
		copy(b[:len(chunk)], chunk)
		slicePool.Put(loan)
	}
}
func (*ourSlices) slot() slot       { return &ourSlices{} }
func (s *ourSlices) get()           { s.b, s.loan = slicePool.Get(kib) }
func (s *ourSlices) write(p []byte) { s.b = append(s.b, p...) }
func (s *ourSlices) finish() int    { return len(s.b) }
func (s *ourSlices) put()           { slicePool.Put(s.loan) }

var bufferPool pool.Buffers

type ourBuffers struct {
	b      *pool.Buffer
	joined bool
}

func (*ourBuffers) cycle(n int) {
	for range n {
		b := bufferPool.Get()
		_, _ = b.Write(chunk)
		bufferPool.Put(b)
	}
}
func (s *ourBuffers) slot() slot     { return &ourBuffers{joined: s.joined} }
func (s *ourBuffers) get()           { s.b = bufferPool.Get() }
func (s *ourBuffers) write(p []byte) { _, _ = s.b.Write(p) }
func (s *ourBuffers) put()           { bufferPool.Put(s.b) }
func (s *ourBuffers) finish() int {
	if s.joined {
		return len(s.b.Bytes())
	}
	return s.b.Len()
}

type ourDropIn struct {
	b   *dropin.ByteBuffer
	raw bool
}

func (*ourDropIn) cycle(n int) {
	for range n {
		b := dropin.Get()
		_, _ = b.Write(chunk)
		dropin.Put(b)
	}
}
func (s *ourDropIn) slot() slot  { return &ourDropIn{raw: s.raw} }
func (s *ourDropIn) get()        { s.b = dropin.Get() }
func (s *ourDropIn) finish() int { return s.b.Len() }
func (s *ourDropIn) put()        { dropin.Put(s.b) }
func (s *ourDropIn) write(p []byte) {
	if s.raw {
		s.b.B = append(s.b.B, p...)
	} else {
		_, _ = s.b.Write(p)
	}
}
