package skipping

import "sync/atomic"

// Quiet remembers the tiny growths that have nothing to skip. For them, even a
// look at the Table would take a twentieth of their time.
type Quiet [1 << 10]atomic.Uint32

func (q *Quiet) word(site uintptr, size int) *atomic.Uint32 {
	return &q[(site+uintptr(size)*37)%uintptr(len(q))]
}

// Has reports whether the growth from a size at a site was added since the last Clear.
func (q *Quiet) Has(site uintptr, size int) bool { return q.word(site, size).Load() == uint32(site) }

// Add adds one, and reports whether its place was free.
func (q *Quiet) Add(site uintptr, size int) bool {
	word := q.word(site, size)
	return word.Load() == 0 && word.CompareAndSwap(0, uint32(site))
}

// Clear gives each another look.
func (q *Quiet) Clear() { *q = Quiet{} }
