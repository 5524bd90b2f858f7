package main

import (
	"fmt"
	"io"
	"os"

	"github.com/presize-dev/presize/internal/blame"
	"github.com/presize-dev/presize/internal/frames"
	"github.com/presize-dev/presize/internal/gather"
	"github.com/presize-dev/presize/internal/recording"
	"github.com/presize-dev/presize/internal/report"
)

const defaultTop = 10

func runReport(args []string, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	out := outputFlags(flags, "text", "json", "html", "pprof")
	binary := flags.String("binary", "", "")
	top := flags.Int("top", defaultTop, "")
	inputs, err := parseAnywhere(flags, args)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	switch {
	case len(inputs) == 0:
		return wrongCall("report needs a folder of recordings, profiles or a URL")
	case *top < 0:
		return wrongCall("-top can't be negative")
	case out.format == "pprof" && out.path == "" && isTerminal(stdout):
		return wrongCall("-format pprof is not for a terminal: give -o FILE")
	}
	for _, input := range append([]string{*binary}, inputs...) {
		if sameFile(input, out.path) {
			return wrongCall("-o %s would overwrite an input", out.path)
		}
	}
	reader := gather.Reader{Progress: stderr}
	if *binary != "" {
		reader.Binary, err = frames.Open(*binary)
		if err != nil {
			return err
		}
	}
	return writeReport(&reader, inputs, out, *top, stdout)
}

func writeReport(reader *gather.Reader, inputs []string, out *output, top int, stdout io.Writer) error {
	if out.format == "pprof" {
		reader.Pprof = &recording.ProfileBuilder{Rules: blame.Rules}
	}
	result, err := reader.Read(inputs)
	for _, skipped := range reader.Skipped {
		fmt.Fprintf(reader.Progress, "presize: warning: skipped %s\n", report.Plain(skipped.Error()))
	}
	if err != nil {
		return err
	}
	return out.write(stdout, func(w io.Writer, width int) error {
		switch out.format {
		case "json":
			return report.JSON(w, result)
		case "html":
			return report.HTML(w, result, top)
		case "pprof":
			return reader.Pprof.Profile().Write(w)
		default:
			return report.Text(w, result, top, width)
		}
	})
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
