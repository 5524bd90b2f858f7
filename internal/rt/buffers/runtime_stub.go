package buffers

import "unsafe"

// This file lists all that buffers uses of package runtime. It is left out of the patch.

type (
	g struct {
		stack      struct{ hi uintptr }
		waitreason uint8
	}

	mspan struct{ spanclass struct{ noscan func() bool } }
)

const waitReasonIOWait, _MADV_DONTNEED = 2, 4

var (
	GOOS               string
	physPageSize       uintptr
	getg               func() *g
	spanOfHeap         func(address uintptr) *mspan
	alignUp, alignDown func(n, alignment uintptr) uintptr
	madvise            func(start unsafe.Pointer, bytes uintptr, advice int32) int32
)
