package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/process"
)

// The verbs with which go builds a program of the user's.
var buildVerbs = []string{"build", "install", "run", "test"}

// go's other verbs, but for help, version and vet, which presize has its own of.
var otherGoVerbs = strings.Fields("bug clean doc env fix fmt generate get list mod telemetry tool work")

// standsInForGo reports whether this program was called by the name of go, to do go's work.
func standsInForGo(argv []string) bool {
	name := strings.TrimSuffix(filepath.Base(argv[0]), ".exe")
	if name != "go" && name != "presize-go" {
		return false
	}
	// A copy or a hard link is its own executable, so go calls the hook by this name too.
	args := argv[1:]
	if len(args) > 2 && args[0] == "-set" {
		args = args[2:]
	}
	return len(args) == 0 || args[0] != "toolexec"
}

// runGo becomes go. It adds the hook where go builds a program, and changes nothing else.
func runGo(args []string, set settingsFlag) error {
	if verb, rest := gocmd.CutVerb(args); slices.Contains(buildVerbs, verb) {
		return runBuild(verb, rest, set)
	}
	tool, err := gocmd.Find()
	if err != nil {
		return err
	}
	return process.Become(append([]string{tool}, args...))
}

func runBuild(verb string, args []string, set settingsFlag) error {
	if gocmd.HasFlag(verb, args, "set") {
		return wrongCall("-set goes before the verb, as in: presize -set SETTINGS %s", verb)
	}
	argv, err := goCommand(verb, args, set.String())
	if err != nil {
		return err
	}
	return process.Become(argv)
}
