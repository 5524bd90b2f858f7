package vet

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// A Change is one file, before and after its fixes.
type Change struct {
	File     string
	Old, New []byte
	Fixed    []*Finding
}

// Changes works out every fix, and writes nothing. A file that can't be fixed is left out,
// and gets an entry in Errors.
func (r *Result) Changes() []Change {
	byFile := map[string][]*Finding{}
	for _, f := range r.Findings {
		if len(f.Fix) > 0 {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	checkedSize := map[string]int{}
	for file := range r.fset.Iterate {
		checkedSize[file.Name()] = file.Size()
	}
	var changes []Change
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		c := Change{File: file, Fixed: byFile[file]}
		if err := c.prepare(checkedSize[file]); err != nil {
			r.Errors = append(r.Errors, fmt.Sprintf("presize: not fixed: %s: %v", file, err))
			continue
		}
		changes = append(changes, c)
	}
	return changes
}

// prepare fills in Old and New.
func (c *Change) prepare(checkedSize int) (err error) {
	c.Old, err = os.ReadFile(c.File)
	if err != nil {
		return err
	}
	if len(c.Old) != checkedSize {
		return errors.New("it changed while it was being checked")
	}
	c.New, err = apply(c.Old, c.Fixed)
	return err
}

// apply makes the edits of some findings, with the file's own line ends. It changes nothing
// else, but for keeping a file that was formatted so: a longer line may move the comments
// beside it.
func apply(old []byte, fixed []*Finding) ([]byte, error) {
	saved := encodingOf(old)
	var edits []udiff.Edit
	for _, f := range fixed {
		for _, edit := range f.Fix {
			added := string(saved.withLineEnds([]byte(edit.Text)))
			edits = append(edits, udiff.Edit{Start: edit.Start, End: edit.End, New: added})
		}
	}
	text, err := udiff.ApplyBytes(old, edits)
	if err != nil {
		return nil, err
	}
	formatted, err := saved.format(text)
	if err != nil {
		return nil, fmt.Errorf("the result wouldn't parse: %w", err)
	}
	if tidy, err := saved.format(old); err == nil && bytes.Equal(tidy, old) {
		return formatted, nil
	}
	return text, nil
}

// An encoding is what gofmt would lose of how a file was saved.
type encoding struct{ crlf, hasByteOrderMark bool }

const byteOrderMark = "\ufeff"

func encodingOf(text []byte) encoding {
	return encoding{
		crlf:             2*bytes.Count(text, []byte("\r\n")) > lines(text),
		hasByteOrderMark: bytes.HasPrefix(text, []byte(byteOrderMark)),
	}
}

func (e encoding) withLineEnds(text []byte) []byte {
	if e.crlf {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text
}

func (e encoding) format(text []byte) ([]byte, error) {
	text, err := format.Source(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	if e.hasByteOrderMark {
		text = append([]byte(byteOrderMark), text...)
	}
	return e.withLineEnds(text), err
}

// Forget drops the findings that a change has fixed, and moves the file's other findings to
// the lines that they are now on.
func (r *Result) Forget(c Change) {
	r.Findings = slices.DeleteFunc(r.Findings, func(f *Finding) bool { return slices.Contains(c.Fixed, f) })
	for _, f := range r.Findings {
		if f.File != c.File {
			continue
		}
		moved := 0
		for _, fixed := range c.Fixed {
			for _, edit := range fixed.Fix {
				if lines(c.Old[:edit.End]) < f.Line {
					moved += lines([]byte(edit.Text)) - lines(c.Old[edit.Start:edit.End])
				}
			}
		}
		f.Line, f.EndLine = f.Line+moved, f.EndLine+moved
	}
}

func lines(text []byte) int { return bytes.Count(text, []byte("\n")) }
