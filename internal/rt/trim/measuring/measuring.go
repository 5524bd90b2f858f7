// Package measuring is added to package testing.
package measuring

import _ "unsafe" // for go:linkname

// CountMeasuring is trim.CountMeasuring.
//
//go:linkname CountMeasuring runtime.presizeTrimCountMeasuring
func CountMeasuring(delta int32)
