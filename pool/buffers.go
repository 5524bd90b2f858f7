package pool

import (
	"math/rand/v2"
	"sync"

	"github.com/presize-dev/presize/pool/internal/arrays"
	"github.com/presize-dev/presize/pool/internal/demand"
	"github.com/presize-dev/presize/pool/internal/misuse"
)

// Buffers is a pool of [Buffer]s, and of the arrays that they grow through. It learns
// the size to start them at, and the size that those which outgrow it end at.
type Buffers struct {
	// Zero clears each array when a buffer is done with it, to its whole capacity.
	Zero bool

	// An idle buffer keeps one small array, so that most need no other.
	idle  sync.Pool
	start demand.Start
	jump  demand.Jump
	store arrays.Store
}

// unowned is where a Buffer that came from no pool gets its arrays.
var unowned Buffers

// Get returns an empty buffer.
func (p *Buffers) Get() *Buffer {
	if misuse.Checking {
		misuse.Get()
	}
	b, ok := p.idle.Get().(*Buffer)
	// Two Puts that race can both get here, and only the first Get may have it.
	if !ok || !b.idle || b.last == nil {
		return p.equip(b)
	}
	b.idle = false
	b.reuses++
	b.last.Viewed = 0
	b.tail = b.tail[:0]
	return b
}

// equip gives an array to an idle buffer that has none, or else to a new one.
func (p *Buffers) equip(b *Buffer) *Buffer {
	if b == nil || !b.idle {
		b = &Buffer{pool: p}
	}
	b.idle = false
	b.use(p.store.Get(p.start.Class().Size()))
	return b
}

// Put gives up a buffer. It ignores nil, and a buffer that is already idle.
func (p *Buffers) Put(b *Buffer) {
	switch {
	case b == nil:
		return
	case misuse.Checking:
		misuse.Release(b, b.arrays()...)
		return
	case b.idle:
		p.store.Tally.Drops.Add(1)
		return
	}
	b.idle = true
	b.untilSample--
	if b.untilSample < 0 || b.needsReview || b.pool != p || demand.Oversized(len(b.tail), cap(b.tail)) {
		p.review(b)
	}
	if misuse.Racing {
		// poolcheck takes an array to be given up only if its field has length 0.
		b.tail = b.tail[:0]
	}
	p.idle.Put(b)
}

// review learns from a buffer, and leaves it empty with no array that is not worth keeping.
func (p *Buffers) review(b *Buffer) {
	b.pool = p
	b.Reset()
	p.store.Tally.Add(uint(b.reuses))
	p.learn(b)
	// An array that is one class above the start is kept too, or a start that wavers between
	// two classes would have every buffer swap arrays each time.
	start, class := p.start.Class(), arrays.Within(cap(b.tail))
	wavering := class == start+1 && class <= arrays.LargestStrong && !demand.Oversized(b.longest, cap(b.tail))
	if b.last != nil && class != start && !wavering {
		p.store.Put(b.last, p.Zero)
		b.last, b.tail = nil, nil
	} else if p.Zero {
		clear(b.tail[:cap(b.tail)])
	}
	b.reuses, b.longest, b.outgrew = 0, 0, false
	b.needsReview = p.Zero // its array must be cleared on every Put
}

func (p *Buffers) learn(b *Buffer) {
	need, sampled := arrays.Fitting(b.longest), b.untilSample < 0
	if sampled {
		// A new buffer is sampled on every Put, so that a pool that is seldom used learns
		// too. The gap grows by one with every fourth sample, so it is whole well before samples
		// would overflow. It is random, or buffers that were made together would be sampled together.
		const mostSamples = 200
		b.samples = min(b.samples+1, mostSamples)
		gap := demand.SampleEvery/2 + rand.IntN(demand.SampleEvery)
		b.untilSample = int8(min(int(b.samples/4), gap))
	}
	if b.outgrew {
		p.jump.Observe(need, sampled)
	}
	// Buffers of over 16 KiB start at 1 KiB and then jump, so that the odd small one
	// doesn't hold a large array.
	if sampled && need > arrays.LargestStrong {
		need = demand.Usual
	}
	p.start.Observe(need, sampled)
}

// Stats returns the counts so far, and the sizes learnt.
func (p *Buffers) Stats() Stats {
	s, start := statsOf(&p.store.Tally), p.start.Class()
	s.StartSize, s.JumpSize = start.Size(), p.jump.SizeAbove(start)
	return s
}
