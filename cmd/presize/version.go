package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/rt"
)

// unversioned is the version of a build that go has given none.
const unversioned = "devel"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unversioned
	}
	return versionIn(info)
}

// versionIn returns the version of a build, with its commit if go knows that. It is always one
// word, as scripts and the stamp expect.
func versionIn(info *debug.BuildInfo) string {
	// The version that a replaced module was required at says nothing of the code that was built.
	version := cmp.Or(info.Main.Replace, &info.Main).Version
	if !strings.HasPrefix(version, "v") {
		version = unversioned
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	// A pseudo-version has this much of the commit already.
	commit := fmt.Sprintf("%.12s", settings["vcs.revision"])
	if commit == "" || strings.Contains(version, commit) {
		return version
	}
	version = strings.TrimSuffix(version, "+dirty") + "+" + commit
	if settings["vcs.modified"] == "true" {
		version += ".dirty"
	}
	return version
}

func printVersion(args []string, stdout io.Writer) error {
	flags := newFlagSet()
	check := flags.Bool("check", false, "")
	binaries, err := parseAnywhere(flags, args)
	switch {
	case err != nil:
		return err
	case len(binaries) > 1:
		return wrongCall("version takes one binary, or nothing")
	case *check && len(binaries) == 0:
		return wrongCall("version -check takes a binary")
	}
	hash, err := rt.Fullest.Hash()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("presize %s, patch %s, for %s\n", version(), hash, strings.Join(rt.Releases, " and "))
	if len(binaries) == 1 {
		path := binaries[0]
		s, patched, err := stamp.Read(path)
		switch {
		case err != nil:
			return err
		case patched:
			text += fmt.Sprintf("%s: patched by presize %s, patch %s, defaults: %s\n",
				path, s.Version, s.Patch, cmp.Or(s.Settings, "none set"))
		case *check:
			return fmt.Errorf("%s is not patched", path)
		default:
			text += path + ": not patched\n"
		}
	}
	_, err = io.WriteString(stdout, text)
	return err
}
