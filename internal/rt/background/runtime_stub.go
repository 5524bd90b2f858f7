package background

import "sync/atomic"

// This file lists all that background uses of package runtime. It is left out of the patch.

type (
	g         struct{}
	gcTrigger struct{ kind, now int64 }
	gList     struct{ push func(*g) }
	mutex     struct{}
	note      struct{}
)

const gcTriggerTime = 1

var (
	forcegc struct {
		lock mutex
		g    *g
		idle atomic.Bool
	}

	sched struct {
		lock       mutex
		sysmonwait atomic.Bool
		sysmonnote note
	}

	work struct {
		pauseNS int64
		cycles  atomic.Uint32
	}

	gcController struct {
		gcPercent                                                       atomic.Int32
		assistTime, dedicatedMarkTime, fractionalMarkTime, idleMarkTime atomic.Int64
	}

	gcStart      func(gcTrigger)
	nanotime     func() int64
	lock, unlock func(*mutex)
	injectglist  func(*gList)
	notewakeup   func(*note)
)
