package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/stamp"
)

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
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
	hash, err := rt.Hash()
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
