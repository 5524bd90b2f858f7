package packing

// This file lists all that packing uses of package runtime. It is left out of the patch.

type (
	stack struct{ lo, hi uintptr }

	g struct {
		stack         stack
		m             *m
		sched         struct{ sp, pc uintptr }
		waitreason    waitReason
		lockedm       uintptr
		secret        int32
		presizePacked State
		presizeStack  struct{ LeaseSize func() uintptr }

		waiting          *sudog
		activeStackChans bool
	}

	sudog struct {
		waitlink *sudog
		elem     struct{ uintptr func() uintptr }
		c        struct{ get func() *hchan }
	}

	hchan struct{ elemtype *struct{ PtrBytes uintptr } }

	p struct {
		mcache         *mcache
		presizeLayouts Layouts
	}

	adjustinfo struct {
		old                  stack
		delta, presizeLayout uintptr
	}

	stkframe struct {
		sp, fp, lr uintptr
		fn         struct{ args, funcID int32 }
	}

	unwinder struct {
		frame stkframe
		init  func(gp *g, flags uint8)
		valid func() bool
		next  func()
	}

	m             struct{ p puintptr }
	puintptr      uintptr
	gclinkptr     uintptr
	mcache        struct{ presizePacking Cache }
	mutex         struct{}
	suspendGState struct{}
	waitReason    uint8

	mspan struct {
		base       func() uintptr
		elemsize   uintptr
		allocCount uint16
	}

	mSpanList struct {
		first, last                *mspan
		insert, insertBack, remove func(*mspan)
	}
)

func (puintptr) ptr() *p { return nil }

const (
	_NumStackOrders, _StackCacheSize    = 4, 32 << 10
	fixedStack, stackNosplit            = 2048, 800
	_Gscan, _Gscanwaiting, _Gscanleaked = 0x1000, 0x1004, 0x100a
)

var waitReasonChanReceive, waitReasonChanSend, waitReasonChanReceiveNilChan, waitReasonChanSendNilChan,
	waitReasonSelect, waitReasonSelectNoCases, waitReasonIOWait, waitReasonSleep,
	waitReasonSemacquire, waitReasonSyncMutexLock, waitReasonSyncRWMutexLock, waitReasonSyncRWMutexRLock,
	waitReasonSyncCondWait, waitReasonSyncWaitGroupWait, waitReasonSynctestChanReceive,
	waitReasonSynctestChanSend, waitReasonSynctestSelect, waitReasonSynctestWaitGroupWait waitReason

var (
	debug  struct{ gcshrinkstackoff int32 }
	usesLR bool

	stackpool [_NumStackOrders]struct {
		item struct {
			mu   mutex
			span mSpanList
		}
	}

	bool2int          func(bool) int
	cheaprand         func() uint32
	adjustframe       func(*stkframe, *adjustinfo)
	isInjectedCall    func(funcID int32) bool
	getg              func() *g
	nanotime          func() int64
	lock, unlock      func(*mutex)
	readgstatus       func(*g) uint32
	isSystemGoroutine func(gp *g, fixed bool) bool
	suspendG          func(*g) suspendGState
	resumeG           func(suspendGState)
	stackfree         func(stack)
	stackpoolalloc    func(order uint8) gclinkptr
	spanOfUnchecked   func(address uintptr) *mspan
)
