package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func newFlagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// parse reads the flags up to the first other word.
func parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return usageError{err}
	}
	return nil
}

// parseAnywhere reads flags on both sides of the other words, and returns those.
func parseAnywhere(flags *flag.FlagSet, args []string) (words []string, err error) {
	for {
		if err := parse(flags, args); err != nil || flags.NArg() == 0 {
			return words, err
		}
		words, args = append(words, flags.Arg(0)), flags.Args()[1:]
	}
}

// settingsFlag gathers every -set.
type settingsFlag []string

func (f *settingsFlag) Set(text string) error {
	*f = append(*f, text)
	return nil
}

func (f *settingsFlag) String() string { return settings.Tidy(strings.Join(*f, ",")) }

func (f *settingsFlag) check(flag string) error {
	if _, mistake := settings.Parse(settings.Defaults(), strings.Join(*f, ",")); mistake != "" {
		return wrongCall("%s: %s", flag, mistake)
	}
	return nil
}

// An output is the -format and -o of a command.
type output struct {
	formats      []string // the first is the default
	format, path string
}

func outputFlags(flags *flag.FlagSet, formats ...string) *output {
	o := &output{formats: formats}
	flags.StringVar(&o.format, "format", "", "")
	flags.StringVar(&o.path, "o", "", "")
	return o
}

// check settles the format. With none given, the file's ending chooses.
func (o *output) check() error {
	o.format = cmp.Or(strings.ToLower(strings.TrimSpace(o.format)), o.formatOfPath())
	if !slices.Contains(o.formats, o.format) {
		return wrongCall("-format %s: want one of %s", o.format, strings.Join(o.formats, ", "))
	}
	// A missing folder is found now, and not after minutes of measuring.
	if info, err := os.Stat(filepath.Dir(o.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("-o %s: there is no such folder", o.path)
	}
	return nil
}

func (o *output) formatOfPath() string {
	if ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(o.path), ".")); slices.Contains(o.formats, ending) {
		return ending
	}
	return o.formats[0]
}

// write touches the file only once all of the result is at hand. A result that can't be written there may
// have taken minutes to measure, so it goes to stdout.
func (o *output) write(stdout io.Writer, render func(w io.Writer, width int) error) error {
	if o.path == "" {
		return render(stdout, widthOf(stdout, 80))
	}
	var result bytes.Buffer
	if err := render(&result, 80); err != nil {
		return err
	}
	err := process.WriteFile(o.path, result.Bytes())
	if _, isStopped := errors.AsType[*process.ExitError](err); err == nil || isStopped {
		return err
	}
	if o.format == "pprof" && isTerminal(stdout) {
		return fmt.Errorf("writing the result: %w", err)
	}
	_, stdoutErr := result.WriteTo(stdout)
	return errors.Join(fmt.Errorf("writing the result: %w; it is on standard output instead", err), stdoutErr)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func widthOf(w io.Writer, otherwise int) int {
	if isTerminal(w) {
		if width, _, err := term.GetSize(int(w.(*os.File).Fd())); err == nil && width > 0 {
			return width
		}
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	return otherwise
}
