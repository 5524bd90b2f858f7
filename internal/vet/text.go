package vet

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// Nearby returns a path from the current folder, if it is inside that.
func Nearby(path string) string {
	here, _ := os.Getwd() // without it, the path stays as it is
	return relativeTo(here, path)
}

// relativeTo returns a path from a folder, if it is inside that.
func relativeTo(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// messageOf returns a finding's message, with its cost if that was measured.
func messageOf(f *Finding) string {
	c := f.Cost
	if c == nil {
		return f.Message
	}
	var figures []string
	switch {
	case c.Growths > 0:
		figures = []string{
			render.Percent(c.Share) + " of the CPU time",
			render.Counted(c.Growths, "growth"),
			bytesize.Format(c.Copied) + " copied",
		}
	case c.Nanos > 0:
		figures = []string{render.Percent(c.Share) + " of the CPU time", render.Duration(c.Nanos)}
	}
	if c.Allocated > 0 {
		figures = append(figures, bytesize.Format(c.Allocated)+" allocated")
	}
	if c.Held > 0 {
		figures = append(figures, bytesize.Format(c.Held)+" held")
	}
	return fmt.Sprintf("%s [%s]", f.Message, strings.Join(figures, ", "))
}

// Text writes a line for each finding.
func Text(w io.Writer, r *Result) error {
	var text strings.Builder
	for _, f := range r.Findings {
		line := fmt.Sprintf("%s:%d:%d: %s (%s)", Nearby(f.File), f.Line, f.Column, messageOf(f), f.Rule)
		fmt.Fprintln(&text, render.Plain(line))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Diff writes changes as a patch.
func Diff(w io.Writer, changes []Change) error {
	for _, c := range changes {
		name := filepath.ToSlash(Nearby(c.File))
		if _, err := w.Write(diff.Diff("a/"+name, c.Old, "b/"+name, c.New)); err != nil {
			return err
		}
	}
	return nil
}
