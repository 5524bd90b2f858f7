package scenario

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/presize-dev/presize/e2e/gauge"
)

// Versions is the version of Go, as a program learns it in each of several ways.
type Versions struct {
	InInitialiser, InMain, InBuildInfo string

	// Allocations is how many a call of runtime.Version makes.
	Allocations int
}

var versionInInitialiser = runtime.Version()

// Version asks for the version of Go.
var Version = gauge.Define("version", func() (v Versions) {
	v.InInitialiser = versionInInitialiser
	v.Allocations = int(testing.AllocsPerRun(100, func() { v.InMain = runtime.Version() }))
	if info, ok := debug.ReadBuildInfo(); ok {
		v.InBuildInfo = info.GoVersion
	}
	return v
})
