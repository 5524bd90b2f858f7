package metrics

import "unsafe"

// This file lists all that metrics uses of package runtime. It is left out of the patch.

type (
	m          struct{ p puintptr }
	p          struct{ presizeCounts Counts }
	puintptr   uintptr
	mutex      struct{}
	metricData struct{ compute func() }
)

func (pp puintptr) ptr() *p { return (*p)(unsafe.Add(nil, pp)) }

var (
	allp         []*p
	allpLock     mutex
	metrics      map[string]metricData
	metricReader func(read func() uint64) metricData

	bool2int     func(bool) int
	acquirem     func() *m
	releasem     func(*m)
	lock, unlock func(*mutex)
)
