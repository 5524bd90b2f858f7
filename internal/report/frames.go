package report

import (
	"fmt"
	"io"
	"path"

	"github.com/presize-dev/presize/internal/frames"
	"github.com/presize-dev/presize/internal/symbol"
)

// Frames writes a line for each function: its frame in bytes, its name, and where
// it is.
func Frames(w io.Writer, list []frames.Function, width int) error {
	p := newPage(width)
	p.line("   bytes  ", "function")
	for _, f := range list {
		p.line(fmt.Sprintf("%8d  ", f.Size), describe(f))
	}
	return p.writeTo(w)
}

// FrameChanges is Frames for what differs between two binaries.
func FrameChanges(w io.Writer, changes []frames.Change, width int) error {
	p := newPage(width)
	if len(changes) == 0 {
		p.line("", "No frame has changed.")
		return p.writeTo(w)
	}
	p.line("  change   before    after  ", "function")
	for _, c := range changes {
		before, after := fmt.Sprint(c.Before), fmt.Sprint(c.Size)
		if c.New {
			before = "new"
		}
		if c.Gone {
			after = "gone"
		}
		p.line(fmt.Sprintf("%+8d %8s %8s  ", c.Size-c.Before, before, after), describe(c.Function))
	}
	return p.writeTo(w)
}

func describe(f frames.Function) string {
	return fmt.Sprintf("%s  %s:%d", symbol.Tidy(f.Name), path.Base(f.File), f.Line)
}
