package bytebufferpool

import (
	"math/rand/v2"
	"sync"

	"github.com/presize-dev/presize/pool"
	"github.com/presize-dev/presize/pool/internal/arrays"
	"github.com/presize-dev/presize/pool/internal/demand"
	"github.com/presize-dev/presize/pool/internal/misuse"
	"github.com/presize-dev/presize/pool/internal/tally"
)

// A Pool learns the size to start its buffers at. Give each kind of work its own.
// The zero value is ready, and safe for concurrent use.
type Pool struct {
	// Zero clears a buffer's array when it is Put, to its whole capacity. The arrays
	// that it outgrew are left to the collector as they are.
	Zero bool

	// Every idle buffer has a small array that is marked as idle.
	idle  sync.Pool
	start demand.Start
	tally tally.Tally
}

var defaultPool Pool

// Get returns an empty buffer from the default pool.
func Get() *ByteBuffer { return defaultPool.Get() }

// Put gives a buffer to the default pool.
func Put(b *ByteBuffer) { defaultPool.Put(b) }

// Stats returns the default pool's counts. They take in the growth of all pools' buffers.
func Stats() pool.Stats { return defaultPool.Stats() }

// Get returns an empty buffer.
func (p *Pool) Get() *ByteBuffer {
	if misuse.Checking {
		misuse.Get()
	}
	start := p.start.Class()
	b, ok := p.idle.Get().(*ByteBuffer)
	// Without its mark, it was written to after Put, or was Put twice at once.
	if !ok || !isIdle(b.B) {
		// Alone in its cache lines, or two CPUs would fight over them with each write.
		padded := new(struct {
			ByteBuffer
			_ [104]byte
		})
		padded.B = p.take(start, &p.tally)
		return &padded.ByteBuffer
	}
	if cap(b.B) < start.Size() {
		give(b.B)
		b.B = p.take(start, &p.tally)
		return b
	}
	p.tally.Hit()
	markInUse(b.B)
	b.B = b.B[:0]
	return b
}

// take clears an array if need be, since it may be from a pool that doesn't.
func (p *Pool) take(class arrays.Class, t *tally.Tally) []byte {
	array := take(class.Size(), t)
	if p.Zero {
		clear(array[:cap(array)])
	}
	writeCanaries(array, p.Zero)
	return array
}

// Put gives up a buffer, and the array in its B. Neither may be used again. It
// ignores nil, and a buffer or an array that is already idle.
func (p *Pool) Put(b *ByteBuffer) {
	switch {
	case b == nil:
		return
	case misuse.Checking:
		misuse.Release(b, b.B)
		return
	case isIdle(b.B):
		p.tally.Drops.Add(1)
		return
	}
	// A buffer that fills over half of a steady start has nothing to teach.
	size := p.start.Class().Size()
	typical := cap(b.B) == size && len(b.B) > size/2 && p.start.Steady()
	if !typical || size > arrays.LargestStrong.Size() || p.Zero {
		p.review(b)
	}
	b.B = b.B[:0]
	markIdle(b.B)
	p.idle.Put(b)
}

// review learns from a buffer, and leaves it with a small array.
func (p *Pool) review(b *ByteBuffer) {
	array, start := b.B, p.start.Class()
	class, length := arrays.Within(cap(array)), len(array)
	pooled := class >= arrays.Smallest && cap(array) <= arrays.Largest.Size()
	wasReset := length == 0 && pooled
	if wasReset {
		length = highWaterMark(array, p.Zero)
	}
	// Under a canary, the true length may be far less.
	onlyABound := wasReset && length < cap(array)
	sampled := rand.Uint32()%demand.SampleEvery == 0
	p.learn(arrays.Fitting(length), start, onlyABound, sampled)

	if p.Zero {
		clear(array[:cap(array)])
	}
	if wasReset {
		writeCanaries(array, p.Zero)
	}
	wasteful := onlyABound || demand.Oversized(length, cap(array))
	if pooled && worthKeeping(class, start, wasteful, sampled) {
		return
	}
	if pooled {
		give(array)
	} else if cap(array) > 0 {
		p.tally.Drops.Add(1)
	}
	if start > arrays.LargestStrong {
		start = arrays.Smallest
	}
	// This is not a Get, so it is counted where Stats doesn't look.
	b.B = p.take(start, &store.Tally)
}

// learn takes the class that a buffer needed. An upper bound on that can only lower the start.
func (p *Pool) learn(need, start arrays.Class, onlyABound, sampled bool) {
	// A sample could miss the rare buffer that is very large, and beside filling one of
	// those, learning from it costs nothing.
	const veryLarge arrays.Class = 18
	if need > start && !onlyABound {
		jumps[start].Observe(need, sampled || need >= veryLarge)
	}
	p.start.Observe(need, sampled && (need < start || !onlyABound))
}

// worthKeeping reports whether a buffer should keep its array. Each growth leaves an
// array to the collector, so keeping a grown one trades memory for speed.
func worthKeeping(class, start arrays.Class, wasteful, sampled bool) bool {
	// Where buffers start at over 1 KiB, growing costs the most. So an array of up to 32 times
	// the start and 64 KiB stays, until a sample finds it mostly unused.
	const largest arrays.Class = 16
	if start > demand.Usual && class > start && class <= min(start+5, largest) {
		return !wasteful || !sampled
	}
	// Otherwise a small array of up to four times the start stays, for as long as it is well used.
	return class <= arrays.LargestStrong && (class <= start || class <= start+2 && !wasteful)
}

// Stats returns the counts so far, and the sizes learnt.
func (p *Pool) Stats() pool.Stats {
	start := p.start.Class()
	return pool.Stats{
		Hits:      p.tally.Hits(),
		Misses:    p.tally.Misses.Load(),
		Drops:     p.tally.Drops.Load(),
		StartSize: start.Size(),
		JumpSize:  jumps[start].SizeAbove(start),
	}
}
