package survey

// This file lists all that survey uses of package runtime. It is left out of the patch.

type g struct{}

const _Gwaiting, _Gleaked, _Gscan = 4, 10, 0x1000

var (
	atomicAllG      func() (first **g, count uintptr)
	atomicAllGIndex func(first **g, index uintptr) *g
	nanotime        func() int64
	Gosched         func()
	readgstatus     func(*g) uint32
	systemstack     func(func())
)
