package main

import (
	"testing"

	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func TestArmsBuildInJustWhatTheyNeed(t *testing.T) {
	for _, a := range optionalArms {
		if settings.NamedIn(a.builtWith) != settings.NamedIn(settings.Allowing("", a.settings)) {
			t.Errorf("%s is built with -set %q, and runs with %q", a.key, a.builtWith, a.settings)
		}
	}
}
