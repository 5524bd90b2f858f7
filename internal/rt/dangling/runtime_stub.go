package dangling

import "sync/atomic"

// This file lists all that dangling uses of package runtime. It is left out of the patch.

type (
	stack struct{ lo, hi uintptr }
	mutex struct{}

	adjustinfo struct {
		old         stack
		delta       uintptr
		presizeMove Move
	}

	mspan struct {
		npages       uintptr
		base         func() uintptr
		state        struct{ get func() uint8 }
		presizeMarks SpanState
	}
)

const pageSize, mSpanManual, _GCoff = 8192, 2, 0

var (
	gcphase uint32
	work    struct{ cycles atomic.Uint32 }

	stackLarge struct {
		lock mutex
		free []struct{ insert func(*mspan) }
	}

	lock, unlock func(*mutex)
	spanOf       func(address uintptr) *mspan
	stacklog2    func(uintptr) int
)
