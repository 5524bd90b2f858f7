package main

import "testing"

func TestTuningAdvisesTheVariantThatItMeasured(t *testing.T) {
	for _, c := range []struct{ builtWith, set, running, want string }{
		{"", "", "", ""},
		{"", "", "pack=0,Budget=16m", "budget=16m"},
		{"", "", "off,pack=1", "off"},
		{"", "", "budgte=1m,alloc=0", "alloc=0"},
		{"pack=0", "", "pack=1,buffers=0", "pack=1"},
		{"maps=0", "maps=0", "trim=0", "maps=0,trim=0"},
	} {
		if got := settingsToBake(c.builtWith, c.set, c.running); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
