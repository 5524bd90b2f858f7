package arrays

import (
	"sync"
	"weak"

	"github.com/presize-dev/presize/pool/internal/misuse"
)

// A weakRef stands in the pool for a large array. A sync.Pool would hold the array
// itself through a collection, and so keep as many as were ever needed at once.
type weakRef struct{ array weak.Pointer[Array] }

// A keeper holds the last few large arrays through a collection, since a load that
// comes and goes will soon want some of them. There is about one for each P.
type keeper struct {
	arrays [3]*Array
	puts   int // since the last Get
}

const (
	// Three of these for each P is the most that a pool holds through a collection in large arrays.
	largestKept = 1 << 20

	// After this many Puts with no Get, demand has gone.
	mostPutsInARow = 16
)

func (s *Store) keeper() *keeper {
	if k, ok := s.keepers.Get().(*keeper); ok {
		return k
	}
	return new(keeper)
}

func (s *Store) idleLarge(class Class) *Array {
	if class > Largest {
		return nil
	}
	k := s.keeper()
	k.puts = 0
	s.keepers.Put(k)
	for {
		ref, ok := s.classes[class].Get().(*weakRef)
		if !ok {
			return nil
		}
		if a := ref.array.Value(); a != nil && a.Claim() {
			return a
		}
	}
}

// passThrough holds an array only from one line to the next.
var passThrough sync.Pool

// showPut lets presize's poolcheck see a large array go, since it sees only the Puts of a sync.Pool.
func showPut(a *Array) {
	passThrough.Put(a)
	passThrough.Get()
}

func (s *Store) putLarge(a *Array, class Class) {
	if misuse.Racing {
		defer showPut(a)
	}
	if cap(a.Data) > Largest.Size() {
		s.Tally.Drops.Add(1)
		return
	}
	k := s.keeper()
	k.puts++
	if k.puts > mostPutsInARow || cap(a.Data) > largestKept {
		clear(k.arrays[:])
	} else {
		k.arrays = [...]*Array{a, k.arrays[0], k.arrays[1]}
	}
	s.keepers.Put(k)

	if a.weakRef == nil {
		a.weakRef = &weakRef{weak.Make(a)}
	}
	s.classes[class].Put(a.weakRef)
}
