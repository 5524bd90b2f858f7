package main

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/build/toolexec"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// goCommand returns the user's go command line, with the hook added.
func goCommand(verb string, args []string, set string) ([]string, error) {
	tool, err := gocmd.Find()
	if err != nil {
		return nil, err
	}
	goflags, err := gocmd.GOFLAGS()
	if err != nil {
		return nil, err
	}
	// A cached pass would record, trace and shake nothing.
	baked, _ := settings.Parse(settings.Defaults(), set)
	command := gocmd.Command{
		Verb:     verb,
		Args:     args,
		GOFLAGS:  goflags,
		Uncached: os.Getenv("PRESIZE") != "" || baked.Record || baked.Trace || baked.Shake,
	}
	if err := checkPoolCheck(command, baked); err != nil {
		return nil, err
	}
	if verb == "run" || verb == "test" {
		// What these build runs at once, with this PRESIZE.
		set = settings.Allowing(set, os.Getenv("PRESIZE"))
	}
	command.Hook, err = hookCommand(set)
	if err != nil {
		return nil, err
	}
	args, err = command.WithHook()
	return append([]string{tool}, args...), err
}

// checkPoolCheck keeps a build from passing as if its pools had been checked.
func checkPoolCheck(command gocmd.Command, baked settings.Settings) error {
	if command.UsesRace() {
		return nil
	}
	if baked.PoolCheck {
		return wrongCall("-set: %s", settings.NeedsRace)
	}
	// A program gives this warning itself, but go hides the output of a test that passes.
	running, _ := settings.Parse(baked, os.Getenv("PRESIZE"))
	if command.Verb != "test" || !running.InEffect().PoolCheck {
		return nil
	}
	fmt.Fprintln(os.Stderr, "presize:", settings.NeedsRace)
	return os.Setenv("PRESIZE", os.Getenv("PRESIZE")+",poolcheck=0")
}

func hookCommand(set string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding presize's own executable: %w", err)
	}
	if runtime.GOOS == "windows" {
		cache, err := os.UserCacheDir()
		if err == nil {
			self, err = toolexec.Alias(self, cache)
		}
		if err != nil {
			return nil, fmt.Errorf("copying presize to the name that go gives long command lines to: %w", err)
		}
	}
	if set == "" {
		return []string{self, "toolexec"}, nil
	}
	return []string{self, "-set", set, "toolexec"}, nil
}

func hookFor(set settingsFlag, stdout io.Writer) toolexec.Hook {
	return toolexec.Hook{Version: version(), Settings: set.String(), Stdout: stdout}
}
