package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/presize-dev/presize/internal/build/sdk"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func runSDK(args []string, set settingsFlag, stdout, stderr io.Writer) error {
	dirs, err := parseAnywhere(newFlagSet(), args)
	if err != nil {
		return err
	}
	if len(dirs) != 1 || dirs[0] == "" {
		return wrongCall("sdk takes one folder, as in: presize sdk ~/sdk/go-presize")
	}
	if baked, _ := settings.Parse(settings.Defaults(), set.String()); baked.PoolCheck {
		return wrongCall("-set: poolcheck is only for builds with -race, so use presize test for it")
	}
	s, err := hookFor(set, stdout).Stamp()
	if err != nil {
		return err
	}
	var written sdk.SDK
	err = untilSignal(stderr, func(ctx context.Context) (err error) {
		written, err = sdk.Write(ctx, dirs[0], rt.VariantFor(s.Settings), s)
		return err
	})
	if err != nil {
		return err
	}
	// The SDK's own defaults can't outweigh these.
	if name := os.Getenv("GOTOOLCHAIN"); name != "" && name != "local" && name != written.Release {
		fmt.Fprintf(stderr, "presize: warning: unset GOTOOLCHAIN=%s where you build, or go may switch to a "+
			"toolchain that is not patched\n", render.Plain(name))
	}
	if os.Getenv("GOROOT") != "" {
		fmt.Fprintln(stderr, "presize: warning: unset GOROOT where you build, or go will use that one's runtime")
	}
	_, err = fmt.Fprintf(stdout, "%s is a patched %s, which builds for %s.\n",
		render.Plain(filepath.Join(dirs[0], "bin", "go")), written.Release, strings.Join(written.Systems, ", "))
	return err
}
