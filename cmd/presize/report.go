package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/inputs"
	"github.com/presize-dev/presize/internal/profile/report"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

const defaultTop = 10

func runReport(args []string, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	out := outputFlags(flags, "text", "json", "html", "pprof")
	binary := flags.String("binary", "", "")
	top := flags.Int("top", defaultTop, "")
	names, err := parseAnywhere(flags, args)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	switch {
	case len(names) == 0:
		return wrongCall("report needs a folder of recordings, profiles or a URL")
	case *top < 0:
		return wrongCall("-top can't be negative")
	case out.format == "pprof" && out.path == "" && isTerminal(stdout):
		return wrongCall("-format pprof is not for a terminal: give -o FILE")
	}
	for _, input := range append([]string{*binary}, names...) {
		if sameFile(input, out.path) {
			return wrongCall("-o %s would overwrite an input", out.path)
		}
	}
	if result, err := storedComparison(names); !errors.Is(err, compare.ErrNotAResult) {
		if err != nil {
			return fmt.Errorf("%s: %w", names[0], err)
		}
		if out.format == "pprof" {
			return wrongCall("a comparison has no profile to write")
		}
		return writeComparison(result, out, stdout)
	}
	reader := inputs.Reader{Progress: stderr}
	if *binary != "" {
		reader.Binary, err = frames.Open(*binary)
		if err != nil {
			return err
		}
	}
	return writeReport(&reader, names, out, *top, stdout)
}

func writeReport(reader *inputs.Reader, names []string, out *output, top int, stdout io.Writer) error {
	if out.format == "pprof" {
		reader.Pprof = &recording.ProfileBuilder{Rules: blame.Rules}
	}
	result, err := reader.Read(names)
	for _, skipped := range reader.Skipped {
		fmt.Fprintf(reader.Progress, "presize: warning: skipped %s\n", render.Plain(skipped.Error()))
	}
	if err != nil {
		return err
	}
	return out.write(stdout, func(w io.Writer, width int) error {
		switch out.format {
		case "json":
			return render.JSON(w, result)
		case "html":
			return report.HTML(w, result, top)
		case "pprof":
			return reader.Pprof.Profile().Write(w)
		default:
			return report.Text(w, result, top, width)
		}
	})
}

// storedComparison reads the only input, if that is the JSON of presize compare.
func storedComparison(names []string) (*compare.Result, error) {
	const largest = 16 << 20 // such a file has some kilobytes for each arm and benchmark
	info, err := os.Stat(names[0])
	if len(names) > 1 || err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil, compare.ErrNotAResult
	}
	data, err := os.ReadFile(names[0])
	if err != nil {
		return nil, compare.ErrNotAResult // the reader of profiles says why
	}
	return compare.Read(data)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
