package core

import (
	"go/version"
	"testing"
)

func TestAnnounced(t *testing.T) {
	for plain, want := range map[string]string{
		"go1.26.8":                            "go1.26.8-presize",
		"go1.27rc1":                           "go1.27rc1-presize",
		"go1.26.8-X:jsonv2,nogreenteagc":      "go1.26.8-presize X:jsonv2,nogreenteagc",
		"go1.26.8-acme":                       "go1.26.8-presize-acme",
		"go1.26.8-acme X:jsonv2":              "go1.26.8-presize-acme X:jsonv2",
		"go1.26.8+acme":                       "go1.26.8-presize+acme",
		"go1.26.8 (Acme)-X:jsonv2":            "go1.26.8-presize (Acme) X:jsonv2",
		"go1.26.8 (Acme 1.26.8-1.a) X:jsonv2": "go1.26.8-presize (Acme 1.26.8-1.a) X:jsonv2",
	} {
		got := announced(plain)
		if got != want {
			t.Errorf("%q is announced as %q, want %q", plain, got, want)
		}
		if !version.IsValid(got) {
			t.Errorf("go/version refuses %q", got)
		}
		if version.IsValid(plain) && (version.Compare(got, plain) != 0 || version.Lang(got) != version.Lang(plain)) {
			t.Errorf("go/version tells %q from %q", got, plain)
		}
	}
}
