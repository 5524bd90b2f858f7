package rtpatch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Releases are the minor releases of Go that the patch is tested against.
var Releases = []string{"go1.26", "go1.27"}

var minorRelease = regexp.MustCompile(`^go1\.\d+`)

// CheckRelease refuses a toolchain, given its version, that is of another minor
// release. Within one, Apply checks the runtime itself.
func CheckRelease(version string) error {
	if slices.Contains(Releases, minorRelease.FindString(version)) && !strings.Contains(version, "devel") {
		return nil
	}
	return fmt.Errorf("%s is not supported, only %s are: choose one with GOTOOLCHAIN, update presize, or use a plain go build",
		version, strings.Join(Releases, " and "))
}

// CheckTarget refuses a system or an architecture that the hooks don't fit.
func CheckTarget(goos, goarch string) error {
	if goarch == "wasm" || goos == "plan9" {
		return fmt.Errorf("can't patch the runtime for %s/%s: use a plain go build for this target", goos, goarch)
	}
	return nil
}

// CheckExperiments refuses a GOEXPERIMENT that turns on something which the
// patch is not known to work with, such as one from a fork of Go.
func CheckExperiments(goexperiment string) error {
	for name := range strings.SplitSeq(goexperiment, ",") {
		if name != "" && name != "none" && !slices.Contains(knownExperiments, strings.TrimPrefix(name, "no")) {
			return fmt.Errorf("can't patch the runtime with GOEXPERIMENT=%s: leave it out, or use a plain go build", name)
		}
	}
	return nil
}

var knownExperiments = []string{
	"arenas", "boringcrypto", "cgocheck2", "dwarf5", "fieldtrack", "goroutineleakprofile", "greenteagc",
	"heapminimum512kib", "jsonv2", "loopvar", "mapsplitgroup", "newinliner", "preemptibleloops",
	"randomizedheapbase64", "regabi", "regabiargs", "regabiwrappers", "runtimefreegc", "runtimesecret", "simd",
	"sizespecializedmalloc", "staticlockranking",
}
