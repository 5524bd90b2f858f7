package survey

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// MakeNow makes a survey on the caller's stack.
//
//go:linkname MakeNow
var MakeNow = makeSurvey

// VisitsMade counts the goroutines that have been looked at.
//
//go:linkname VisitsMade
var VisitsMade atomic.Int64
