package frames

import (
	"fmt"
	"io"
	"path"

	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/render"
)

// Write writes a line for each function: its frame in bytes, its name, and where
// it is.
func Write(w io.Writer, list []Function, width int) error {
	p := render.NewPage(width)
	p.Line("   bytes  ", "function")
	for _, f := range list {
		p.Line(fmt.Sprintf("%8d  ", f.Size), describe(f))
	}
	return p.Send(w)
}

// WriteChanges is Write for what differs between two binaries.
func WriteChanges(w io.Writer, changes []Change, width int) error {
	p := render.NewPage(width)
	if len(changes) == 0 {
		p.Line("", "No frame has changed.")
		return p.Send(w)
	}
	p.Line("  change   before    after  ", "function")
	for _, c := range changes {
		before, after := fmt.Sprint(c.Before), fmt.Sprint(c.Size)
		if c.New {
			before = "new"
		}
		if c.Gone {
			after = "gone"
		}
		p.Line(fmt.Sprintf("%+8d %8s %8s  ", c.Size-c.Before, before, after), describe(c.Function))
	}
	return p.Send(w)
}

func describe(f Function) string {
	return fmt.Sprintf("%s  %s:%d", symbol.Tidy(f.Name), path.Base(f.File), f.Line)
}
