package rt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Releases are the minor releases of Go that the patch is tested against.
var Releases = []string{"go1.26", "go1.27"}

// Experiments are those of all the Releases.
var Experiments = []string{
	"arenas", "boringcrypto", "cgocheck2", "dwarf5", "fieldtrack", "goroutineleakprofile", "greenteagc",
	"heapminimum512kib", "jsonv2", "loopvar", "mapsplitgroup", "newinliner", "preemptibleloops",
	"randomizedheapbase64", "regabi", "regabiargs", "regabiwrappers", "runtimefreegc", "runtimesecret", "simd",
	"sizespecializedmalloc", "staticlockranking",
}

// A Toolchain is a release of Go and what it is to build for, as go env has them.
type Toolchain struct {
	GOVERSION, GOOS, GOARCH, GOEXPERIMENT string
}

// Check refuses a toolchain that the patch is not known to fit. Within a supported
// release, Apply checks Go's source itself.
func (t Toolchain) Check() error {
	return cmp.Or(t.checkRelease(), t.checkTarget(), t.checkExperiments())
}

var minorRelease = regexp.MustCompile(`^go1\.\d+`)

func (t Toolchain) checkRelease() error {
	if slices.Contains(Releases, minorRelease.FindString(t.GOVERSION)) && !strings.Contains(t.GOVERSION, "devel") {
		return nil
	}
	return fmt.Errorf("%s is not supported, only %s are: choose one with GOTOOLCHAIN, update presize, "+
		"or use a plain go build", t.GOVERSION, strings.Join(Releases, " and "))
}

func (t Toolchain) checkTarget() error {
	if t.GOARCH == "wasm" || t.GOOS == "plan9" {
		return fmt.Errorf("can't patch the runtime for %s/%s: use a plain go build for this target", t.GOOS, t.GOARCH)
	}
	return nil
}

// checkExperiments refuses one that is unknown, such as one from a fork of Go.
func (t Toolchain) checkExperiments() error {
	for name := range strings.SplitSeq(t.GOEXPERIMENT, ",") {
		if name != "" && name != "none" && !slices.Contains(Experiments, strings.TrimPrefix(name, "no")) {
			return fmt.Errorf("can't patch the runtime with GOEXPERIMENT=%s: leave it out, or use a plain go build",
				name)
		}
	}
	return nil
}
