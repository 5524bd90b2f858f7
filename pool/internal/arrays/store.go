// Package arrays keeps idle byte arrays by size class.
package arrays

import (
	"sync"

	"github.com/presize-dev/presize/pool/internal/tally"
)

// An Array is the handle that lets a slice be pooled with no allocation.
type Array struct {
	Data []byte

	// Turn is odd while it is lent, and tells one owner from the next.
	Turn uint32

	// Viewed is 1 once the buffer that has it has handed out a slice of it, until that is Put or Reset.
	Viewed uint32

	weakRef *weakRef
}

// A Store has one pool's idle arrays. Its zero value is empty.
type Store struct {
	Tally   tally.Tally
	classes [Largest + 1]sync.Pool // of arrays, or above LargestStrong of weakRefs
	keepers sync.Pool
}

// Get returns an empty array with room for size bytes. It panics if that is out of range.
func (s *Store) Get(size int) *Array {
	CheckSize(size, 0)
	if a := s.Idle(Fitting(size)); a != nil {
		s.Tally.Hit()
		return a
	}
	s.Tally.Misses.Add(1)
	return &Array{Data: New(size), Turn: 1}
}

// Small returns the idle arrays for a size up to LargestStrong's.
func (s *Store) Small(size int) *sync.Pool { return &s.classes[Fitting(size)] }

// IsSmall reports whether an array belongs in one of the pools that Small returns.
func (a *Array) IsSmall() bool { return cap(a.Data) <= LargestStrong.Size() }

// New allocates an empty array, of a class that is pooled if there is one.
func New(size int) []byte {
	if class := Fitting(size); class <= Largest {
		size = class.Size()
	}
	return make([]byte, 0, size)
}

// Idle returns an empty array of a class if there is one, and counts nothing.
func (s *Store) Idle(class Class) *Array {
	if class > LargestStrong {
		return s.idleLarge(class)
	}
	if a, ok := s.classes[class].Get().(*Array); ok && a.Claim() {
		return a
	}
	return nil
}

// Claim takes an idle array. It can fail, as two Puts that race both leave an entry.
func (a *Array) Claim() bool {
	if a.Turn%2 != 0 {
		return false
	}
	a.Turn++
	return true
}

// Put takes an array of any capacity from the smallest class up.
func (s *Store) Put(a *Array, zero bool) {
	a.Turn = (a.Turn | 1) + 1 // the next even number
	a.Data, a.Viewed = a.Data[:0], 0
	if zero {
		clear(a.Data[:cap(a.Data)])
	}
	if class := Within(cap(a.Data)); class <= LargestStrong {
		s.classes[class].Put(a)
	} else {
		s.putLarge(a, class)
	}
}
