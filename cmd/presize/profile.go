package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/profile/inputs"
)

func runProfile(args []string, set settingsFlag, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	keep := flags.String("o", "", "")
	top := flags.Uint("top", defaultTop, "")
	out := &output{formats: []string{"text", "json", "html"}}
	flags.StringVar(&out.format, "format", "", "")
	flags.Var(&set, "set", "")
	if err := cmp.Or(parse(flags, args), set.check("-set"), out.check()); err != nil {
		return err
	}
	if verb := flags.Arg(0); verb != "run" && verb != "test" {
		return wrongCall("profile needs run or test, as in: presize profile run .")
	}
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		return errors.New("profile works only on Linux and macOS: " +
			"build with -set record=1 and report on /debug/pprof/growth")
	}

	stops, release := process.CatchStops()
	defer release()
	scratch, err := makeScratch(flags.Args())
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Tests run in their own folders, and the runtime can't make one.
	dir, err := filepath.Abs(cmp.Or(*keep, scratch))
	if err != nil {
		return err
	}
	if strings.Contains(dir, ",") || strings.TrimSpace(dir) != dir {
		return wrongCall("can't record into %q: a setting can't hold a comma, or end in a space", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	earlier, err := fetch.Recordings(dir)
	if err != nil {
		return err
	}

	// Baked in, the setting reaches only the user's program, and not go's tools.
	record := "record=" + dir
	argv, err := goCommand(flags.Arg(0), flags.Args()[1:], cmp.Or(set.String(), "off")+","+record)
	if err != nil {
		return err
	}
	if env := os.Getenv("PRESIZE"); strings.Contains(strings.ToLower(env), "record") {
		if err := os.Setenv("PRESIZE", env+","+record); err != nil {
			return err
		}
	}
	// JSON and HTML must have standard output to themselves.
	programsOutput := stdout
	if out.format != "text" {
		programsOutput = stderr
	}
	failure := stops.Run(argv, programsOutput)

	recordings, err := fetch.Recordings(dir)
	if err != nil {
		return err
	}
	recordings = slices.DeleteFunc(recordings, func(path string) bool { return slices.Contains(earlier, path) })
	if len(recordings) == 0 {
		return cmp.Or(stops.Err(), failure, errors.New("no program ran, so there is nothing to report"))
	}
	if _, err := io.WriteString(programsOutput, "\n"); err != nil {
		return err
	}
	err = writeReport(&inputs.Reader{Progress: stderr}, recordings, out, int(*top), stdout)
	// The program may have ended at a signal to the whole group before that reached this process.
	return cmp.Or(err, stops.Err(), failure)
}

// makeScratch makes a temporary folder, and has go work in it too, since go leaves its own behind
// when a signal ends it. goArgs start with the verb.
func makeScratch(goArgs []string) (string, error) {
	parent, err := gocmd.Env("GOTMPDIR")
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(parent, "presize")
	if err != nil || gocmd.HasFlag(goArgs[0], goArgs[1:], "work") { // which asks go to keep its folder
		return scratch, err
	}
	return scratch, os.Setenv("GOTMPDIR", scratch)
}
