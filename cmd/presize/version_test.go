package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionHasTheCommitWhereGoKnowsIt(t *testing.T) {
	const (
		pseudo   = "v0.0.0-20260102030405-0123456789ab"
		revision = "build\tvcs.revision=0123456789abcdef0123456789abcdef01234567\n"
		clean    = revision + "build\tvcs.modified=false\n"
		modified = revision + "build\tvcs.modified=true\n"
	)
	for _, c := range []struct{ built, version, rest, want string }{
		{"in a clone", pseudo, clean, pseudo},
		{"in a changed clone", pseudo + "+dirty", modified, pseudo + "+dirty"},
		{"in a clone at a tag", "v1.2.0", clean, "v1.2.0+0123456789ab"},
		{"in a changed clone at a tag", "v1.2.0+dirty", modified, "v1.2.0+0123456789ab.dirty"},
		{"inside another repository", "(devel)", clean, "devel+0123456789ab"},
		{"outside any repository", "(devel)", "", "devel"},
		{"from a proxy, at a commit", pseudo, "", pseudo},
		{"from a proxy, at a tag", "v1.2.0", "", "v1.2.0"},
		{"replaced by a fork", "v0.0.0", "=>\texample.com/fork\t" + pseudo + "\t\n", pseudo},
		{"replaced by a folder", "v0.0.0", "=>\t./third_party/presize\t(devel)\t\n", "devel"},
	} {
		info, err := debug.ParseBuildInfo("mod\texample.com/presize\t" + c.version + "\t\n" + c.rest)
		if err != nil {
			t.Fatal(err)
		}
		if got := versionIn(info); got != c.want {
			t.Errorf("built %s, the version is %s, want %s", c.built, got, c.want)
		}
	}
}
