// Package frames reads the size of each function's stack frame from a Go binary.
//
// It reads the table that the runtime itself unwinds stacks with, which stripping
// leaves in place.
package frames

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// A Function has a frame of Size bytes: the figure after the $ in the compiler's
// -S output.
type Function struct {
	Name string
	File string
	Line int
	Size int64
}

// A Binary has the functions of an executable.
type Binary struct {
	Path      string
	BuildID   string // the one that CPU profiles carry, if it has one
	CallBytes int64  // what a call adds to a frame
	Functions map[string]Function
}

// ErrMismatch is in the error for a recording or a profile that is of another binary.
var ErrMismatch = errors.New("it does not match the binary")

// Mismatch returns that error.
func (b *Binary) Mismatch(why string) error {
	return fmt.Errorf("%w %s: %s", ErrMismatch, b.Path, why)
}

const largestBinary = 4 << 30

// Open reads an ELF, Mach-O or PE file.
func Open(path string) (*Binary, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestBinary {
		return nil, fmt.Errorf("%s is not a Go executable of at most 4 GiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if _, err := buildinfo.Read(bytes.NewReader(data)); err != nil {
		return nil, fmt.Errorf("%s is not a Go executable, or is cut off", path)
	}
	section, buildID := sections(data)
	b := findTable(section)
	if b == nil {
		b = findTable(data)
	}
	if b == nil {
		return nil, fmt.Errorf("%s has no function table of Go 1.20 or later, or it is damaged", path)
	}
	b.Path, b.BuildID = path, buildID
	return b, nil
}

// sections returns the function table, if it has a section of its own. That is safer
// than a search of the whole file, which could find the table of an embedded binary.
func sections(data []byte) (table []byte, buildID string) {
	if file, err := macho.NewFile(bytes.NewReader(data)); err == nil && file.Section("__gopclntab") != nil {
		table, _ = file.Section("__gopclntab").Data()
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return table, ""
	}
	contents := func(name string) []byte {
		if s := file.Section(name); s != nil {
			data, _ := s.Data()
			return data
		}
		return nil
	}
	const noteHeader = 16
	if note := contents(".note.gnu.build-id"); len(note) > noteHeader {
		buildID = hex.EncodeToString(note[noteHeader:])
	}
	return contents(".gopclntab"), buildID
}

// Every binary has these, for reflect and debuggers, with frames of up to 1 GiB.
var trampoline = regexp.MustCompile(`^(runtime\.call|(runtime\.)?debugCall)\d+$`)

// A Change is a function whose frame differs between two binaries.
type Change struct {
	Function       // in the new one, or with no size if it has gone
	Before   int64 // or zero if it is new
	New      bool
	Gone     bool
}

// List returns b's functions, the largest frame first.
func (b *Binary) List() []Function {
	var list []Function
	for _, f := range b.Functions {
		if !trampoline.MatchString(f.Name) {
			list = append(list, f)
		}
	}
	slices.SortFunc(list, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// Since returns what differs from an older binary, the most grown first.
func (b *Binary) Since(old *Binary) (changes []Change) {
	for _, f := range b.List() {
		if before, existed := old.Functions[f.Name]; before.Size != f.Size {
			changes = append(changes, Change{Function: f, Before: before.Size, New: !existed})
		}
	}
	for _, f := range old.List() {
		if _, exists := b.Functions[f.Name]; !exists && f.Size != 0 {
			before := f.Size
			f.Size = 0
			changes = append(changes, Change{Function: f, Before: before, Gone: true})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Size-b.Before, a.Size-a.Before) })
	return changes
}
