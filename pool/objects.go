package pool

import (
	"sync"
	"unsafe"

	"github.com/presize-dev/presize/pool/internal/misuse"
	"github.com/presize-dev/presize/pool/internal/tally"
)

// Objects is a pool of pointers to T.
type Objects[T any] struct {
	// New makes an object when none is idle. If it is nil, that is new(T).
	New func() *T

	// Reset readies an object for its next owner, when it is Put. If it is nil, the
	// next owner finds the object as the last one left it.
	Reset func(*T)

	// Keep, unless it is nil, can refuse an object, such as one that has grown too
	// large. It is asked before Reset.
	Keep func(*T) bool

	idle  sync.Pool
	tally tally.Tally
}

// Get returns an idle object, or a new one.
func (p *Objects[T]) Get() *T {
	if misuse.Checking {
		misuse.Get()
	}
	if x, ok := p.idle.Get().(*T); ok {
		p.tally.Hit()
		return x
	}
	p.tally.Misses.Add(1)
	if p.New != nil {
		return p.New()
	}
	return new(T)
}

// Put gives up an object. It ignores nil. An object has no field for a mark, so a
// second Put is noticed only if it comes straight after the first, on the same CPU.
func (p *Objects[T]) Put(x *T) {
	switch {
	case x == nil || unsafe.Sizeof(*x) == 0:
		// All objects of size 0 may share an address, and cost nothing to make.
	case misuse.Checking:
		misuse.ReleaseObject(x)
	case p.tally.Repeats(uintptr(unsafe.Pointer(x))) && p.isIdle(x), p.Keep != nil && !p.Keep(x):
		p.tally.Drops.Add(1)
	default:
		if p.Reset != nil {
			p.Reset(x)
		}
		p.idle.Put(x)
	}
}

// isIdle reports whether x is among the objects that this CPU has just Put. An address can
// repeat in correct code too: another CPU may have taken the object in between, or the
// collector may have freed it and made a new one in its place.
func (p *Objects[T]) isIdle(x *T) bool {
	// A sync.Pool hands out one object that it keeps apart, and then the newest.
	first, second := p.idle.Get(), p.idle.Get()
	p.idle.Put(first)
	p.idle.Put(second)
	return first == x || second == x
}

// Stats returns the counts so far.
func (p *Objects[T]) Stats() Stats { return statsOf(&p.tally) }
