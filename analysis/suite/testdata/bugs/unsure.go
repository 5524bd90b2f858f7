package bugs

import (
	"compress/gzip"
	"sync"

	"example.test/fixtures/wrap"
)

// All of these are near misses, in which what makes the code right is not on the line of the Put.

type counted struct{ users int }

var countedValues sync.Pool

func (c *counted) releaseIfUnused() bool {
	if c != nil && c.users == 0 {
		countedValues.Put(c)
		return true
	}
	return false
}

func usedIfNotReleased(c *counted) {
	if !c.releaseIfUnused() {
		c.users--
	}
}

type session struct {
	secure bool
	zipper *gzip.Writer
}

func (s *session) isSecure() bool { return s.secure }

func (s *session) askedTwice() {
	b := wrap.Get()
	if s.isSecure() {
		wrap.Put(b)
	}
	s.compress(nil)
	if !s.isSecure() {
		b.WriteString("plain")
		wrap.Put(b)
	}
}

func (s *session) compress(data []byte) {
	b := wrap.Get()
	defer wrap.Put(b)
	if s.zipper == nil {
		s.zipper = gzip.NewWriter(b)
	} else {
		s.zipper.Reset(b)
	}
	s.zipper.Write(data)
	s.zipper.Flush()
}

func waitedForByARange() {
	b, lengths := wrap.Get(), make(chan int)
	defer wrap.Put(b)
	go func() {
		lengths <- b.Len()
		close(lengths)
	}()
	for range lengths {
	}
}

func (p *packet) reset(data []byte) { p.data = data }

func appendedToTheCallers(dst []byte) []byte {
	p := packets.Get().(*packet)
	defer packets.Put(p)
	p.reset(dst)
	p.data = p.data[:len(p.data)+1]
	return p.data
}

func comparedOnly(other *packet) bool {
	p := packets.Get().(*packet)
	packets.Put(p)
	return other == p
}

func waitedForByACall(drain func(chan int)) {
	b, lengths := wrap.Get(), make(chan int)
	defer wrap.Put(b)
	go func() { lengths <- b.Len() }()
	drain(lengths)
}

func detachedAtTheEnd() []byte {
	p := packets.Get().(*packet)
	defer func() {
		p.data = nil
		packets.Put(p)
	}()
	return p.data
}

func (a *archive) scratchPutAway(use func([][]byte)) {
	scratch, b := a.lines[:1], wrap.Get()
	scratch[0] = b.Bytes()
	use(scratch)
	wrap.Put(b)
	a.lines = scratch
}

func unpacked(data []byte) (plain []byte, isCopy bool) {
	if data[0] == 0 {
		return data, false
	}
	return append([]byte(nil), data[1:]...), true
}

func putOnlyIfCopied() byte {
	b := wrap.Get()
	plain, isCopy := unpacked(b.Bytes())
	if isCopy {
		wrap.Put(b)
	}
	return plain[0]
}

func putUnlessItIsTheFirst(first *packet, next func() *packet) int {
	for p := first; p != nil; p = next() {
		if p != first {
			packets.Put(p)
		}
	}
	return len(first.data)
}

type answer struct{ text []byte }

var answers, replies sync.Pool

func (a *answer) set(text []byte) { a.text = text }

func onlyEverBorrowed(ask func(*answer)) []byte {
	a := answers.Get().(*answer)
	defer answers.Put(a)
	a.text = a.text[:0]
	ask(a)
	return a.text
}

func leftInScratchSpace(r *reply) {
	if r == nil {
		r = replies.Get().(*reply)
	}
	b := wrap.Get()
	defer wrap.Put(b)
	r.buf = b
}

func putOnlyAfterAPanic(out chan *packet) {
	p := packets.Get().(*packet)
	defer func() {
		if cause := recover(); cause != nil {
			packets.Put(p)
		}
	}()
	out <- p
}
