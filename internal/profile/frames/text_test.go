package frames

import (
	"io"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

func TestGoldenFiles(t *testing.T) {
	grown := Function{Name: "main.connection", File: "/src/main.go", Line: 13, Size: 16424}
	generic := Function{Name: "main.first[go.shape.int]", File: "/src/list.go", Line: 7, Size: 24}
	changes := []Change{
		{Function: grown, Before: 16},
		{Function: generic, New: true},
		{Function: Function{Name: "main.helper", File: "/src/main.go", Line: 7}, Before: 16416, Gone: true},
	}

	e2e.CheckGolden(t, "frames.txt", func(w io.Writer) error { return Write(w, []Function{grown, generic}, 80) })
	e2e.CheckGolden(t, "framechanges.txt", func(w io.Writer) error { return WriteChanges(w, changes, 80) })
}
