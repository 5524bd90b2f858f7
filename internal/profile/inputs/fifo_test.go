//go:build linux || darwin

package inputs

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

func TestAFIFOInAFolderIsSkipped(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "whole"+layout.Suffix, load(t, recordingV1))
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"+layout.Suffix), 0o666); err != nil {
		t.Fatal(err)
	}
	reader := new(Reader)
	r, err := reader.Read([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "inputs", r.Inputs, 1)
	const want = "pipe.presize: it is not a regular file"
	if len(reader.Skipped) != 1 || !strings.HasSuffix(reader.Skipped[0].Error(), want) {
		t.Errorf("the warnings are %q", reader.Skipped)
	}
}
