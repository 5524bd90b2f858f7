package main

import (
	"fmt"
	"io"
	"math"

	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func runFrames(args []string, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	basePath := flags.String("base", "", "")
	maxText := flags.String("max", "", "")
	paths, err := parseAnywhere(flags, args)
	if err != nil {
		return err
	}
	if len(paths) != 1 {
		return wrongCall("frames needs one binary")
	}
	limit := uint64(math.MaxInt64)
	if *maxText != "" {
		var why string
		limit, why = settings.ParseSize(*maxText)
		if why != "" {
			return wrongCall("-max %s: %s", *maxText, why)
		}
	}
	binary, err := frames.Open(paths[0])
	if err != nil {
		return err
	}

	// A pipe gets every line whole. A terminal gets a screenful.
	width, screenful := widthOf(stdout, math.MaxInt32), math.MaxInt
	if isTerminal(stdout) {
		screenful = 40
	}
	base := &frames.Binary{}
	var lines int
	if *basePath == "" {
		list := binary.List()
		lines, err = len(list), frames.Write(stdout, list[:min(len(list), screenful)], width)
	} else {
		base, err = frames.Open(*basePath)
		if err != nil {
			return err
		}
		changes := binary.Since(base)
		lines, err = len(changes), frames.WriteChanges(stdout, changes[:min(len(changes), screenful)], width)
	}
	if err != nil {
		return err
	}
	if lines > screenful {
		fmt.Fprintf(stderr, "presize: %d more, which a pipe or a file would get\n", lines-screenful)
	}
	return checkFrames(binary.Since(base), int64(limit), stderr)
}

// checkFrames leaves out the standard library, which the user can't change.
func checkFrames(changes []frames.Change, limit int64, stderr io.Writer) error {
	over := 0
	for _, c := range changes {
		if c.Size > max(limit, c.Before) && !symbol.IsStandard(c.Name) {
			line := fmt.Sprintf("%s:%d: %s has a frame of %d bytes", c.File, c.Line, symbol.Tidy(c.Name), c.Size)
			fmt.Fprintln(stderr, render.Plain(line))
			over++
		}
	}
	if over > 0 {
		return fmt.Errorf("frames over the limit of %d bytes: %d", limit, over)
	}
	return nil
}
