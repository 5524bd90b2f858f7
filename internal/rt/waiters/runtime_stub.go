package waiters

// This file lists all that waiters uses of package runtime. It is left out of the patch.

type (
	g struct {
		m               *struct{}
		valgrindStackID uintptr
		presizeAnnex    NarrowAnnex
	}

	sudog struct{ g *g }
)

const (
	_NumStackOrders, fixedStack = 4, 2048
	_Gwaiting, _Gleaked, _Gscan = 4, 10, 0x1000
)

var (
	goroutineProfile struct{ active bool }

	readgstatus         func(*g) uint32
	castogscanstatus    func(gp *g, from, to uint32) bool
	casfrom_Gscanstatus func(gp *g, from, to uint32)
	isShrinkStackSafe   func(*g) bool
	osyield             func()
)
