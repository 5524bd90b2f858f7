package survey

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// MakeNow makes a survey on the caller's stack.
//
//go:linkname MakeNow
var MakeNow = makeSurvey

// IsPlanned reports whether sysmon has set a time for the next survey.
//
//go:linkname IsPlanned
var IsPlanned = func() bool { return due != 0 || isAskedFor.Load() }

// VisitsMade counts the goroutines that have been looked at.
//
//go:linkname VisitsMade
var VisitsMade atomic.Int64
