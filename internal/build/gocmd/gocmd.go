// Package gocmd turns a user's go command line into one that builds through
// presize's hook, and changes nothing else.
package gocmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// A Command is a call of go build, install, run or test.
type Command struct {
	Verb    string
	Args    []string
	GOFLAGS string

	// Hook is the command line for -toolexec. The user's own is put behind it.
	Hook []string

	// Uncached makes tests run even if they passed before, for when their result
	// depends on something that go's test cache can't see.
	Uncached bool
}

// WithHook returns the arguments to give go.
func (c Command) WithHook() ([]string, error) {
	defaults, err := split(c.GOFLAGS)
	if err != nil {
		return nil, fmt.Errorf("GOFLAGS: %w", err)
	}
	given := scanFlags(c.Verb, c.Args)
	flags := append(scanFlags("", defaults), given...)

	// With gccgo, go would never call the hook for the runtime.
	if compiler, ok := last(flags, "compiler"); ok && compiler.value != "gc" {
		return nil, fmt.Errorf("can't patch the runtime of -compiler=%s: use the gc compiler, or a plain go build",
			compiler.value)
	}

	users, _ := last(flags, "toolexec")
	chain, err := split(users.value)
	if err != nil {
		return nil, fmt.Errorf("-toolexec: %w", err)
	}
	hook, err := join(slices.Concat(c.Hook, chain))
	if err != nil {
		return nil, err
	}
	ours := []string{"-toolexec=" + hook}
	if _, counted := last(flags, "count"); c.Verb == "test" && c.Uncached && !counted {
		ours = append(ours, "-count=1")
	}

	// Our flags replace the user's -toolexec. If there is none they go first, where
	// they can't be taken for the program's arguments, but after -C, as go demands.
	place, ok := last(given, "toolexec")
	if !ok && len(given) > 0 && given[0].name == "C" && given[0].start == 0 {
		place = goFlag{start: given[0].end, end: given[0].end}
	}
	return slices.Concat([]string{c.Verb}, c.Args[:place.start], ours, c.Args[place.end:]), nil
}

// UsesRace reports whether go will build with the race detector.
func (c Command) UsesRace() bool {
	defaults, _ := split(c.GOFLAGS) // WithHook reports a mistake
	race, given := last(append(scanFlags("", defaults), scanFlags(c.Verb, c.Args)...), "race")
	on, _ := strconv.ParseBool(cmp.Or(race.value, "true"))
	return given && on
}

// GOFLAGS returns the flags that go will add, from the environment or from
// go env -w.
func GOFLAGS() (string, error) { return Env("GOFLAGS") }

// Env returns one of go's variables, from the environment or from go env -w.
func Env(name string) (string, error) {
	if value := os.Getenv(name); value != "" {
		return value, nil
	}
	tool, err := Find()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(tool, "env", name)
	// The answer needs neither the module's toolchain nor a valid target.
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	out, err := cmd.Output()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		// The real command is about to fail in the same way, in go's own words.
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("presize needs the go command: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}
