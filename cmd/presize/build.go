package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/presize-dev/presize/internal/gocmd"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/toolexec"
)

// runGo hands this process over to go, with the hook added.
func runGo(verb string, args []string, set string) error {
	hook, err := hookCommand(set)
	if err != nil {
		return err
	}
	goflags, err := gocmd.GOFLAGS()
	if err != nil {
		return err
	}
	argv, err := gocmd.Command{
		Verb:     verb,
		Args:     args,
		GOFLAGS:  goflags,
		Hook:     hook,
		Uncached: os.Getenv("PRESIZE") != "",
	}.Argv()
	if err != nil {
		return err
	}
	return process.Become(argv)
}

func hookCommand(set string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding presize's own executable: %w", err)
	}
	if runtime.GOOS == "windows" {
		// Without the alias, only packages of very many files fail to build.
		if cache, err := os.UserCacheDir(); err == nil {
			if alias, err := toolexec.Alias(self, cache); err == nil {
				self = alias
			}
		}
	}
	if set == "" {
		return []string{self, "toolexec"}, nil
	}
	return []string{self, "-set", set, "toolexec"}, nil
}
