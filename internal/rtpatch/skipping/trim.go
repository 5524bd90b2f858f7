package skipping

import "sync/atomic"

// A trim finds how much less than a steady size would do. Stock Go's steps are a
// third or more, so that 1,024 bytes get 1,408. Probes that confirm the size take
// their last step in eighths, and the largest that any has needed is enough.
type trim struct {
	of     atomic.Uint32 // the steady size
	enough atomic.Uint32
	probes atomic.Uint32
}

// apply returns the size to skip to in place of a steady one.
func (t *trim) apply(steady uint32) uint32 {
	const trustedAfter = 4
	if t.of.Load() != steady {
		t.enough.Store(0)
		t.probes.Store(0)
		t.of.Store(steady)
	}
	if t.probes.Load() < trustedAfter {
		return steady
	}
	return min(t.enough.Load(), steady)
}

// step returns the size for a probe that is full at from, and must have least. It
// is 0 if the steady size is too small.
func (t *trim) step(from, least uintptr) uintptr {
	steady := uintptr(t.of.Load())
	if least > steady {
		return 0
	}
	return min(max(uintptr(t.enough.Load()), from+from/8, least), steady)
}
