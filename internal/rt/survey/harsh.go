package survey

import _ "unsafe" // for go:linkname

// MakeNow makes a survey on the caller's stack.
//
//go:linkname MakeNow
var MakeNow = visitAll
