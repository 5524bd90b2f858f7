package lab

import (
	"io"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

func TestGoldenFiles(t *testing.T) {
	measured := e2e.ReadStored[Results](t, "testdata/v1.json")
	e2e.CheckGolden(t, "lab.txt", func(w io.Writer) error { return Text(w, measured, 80) })
	e2e.CheckGolden(t, "lab.html", func(w io.Writer) error { return HTML(w, measured) })
}
