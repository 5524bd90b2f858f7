// Package patch splices code into Go source. It finds its targets by
// declaration, never by file name or line, and it adds no lines, so positions
// in panics and profiles stay true.
package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A File is Go source and the name to report it by.
type File struct {
	Name   string
	Source []byte
}

// A Patch is a set of changes to one package, and the facts that they rest on.
type Patch struct {
	Fields  []Field
	Structs []Struct
	Funcs   []Func

	// Callers names, for some functions, all the functions that may call them.
	Callers map[string][]string
}

// A Field is added at the end of a struct type.
type Field struct {
	Struct string
	Decl   string
}

// A Struct must have just these fields. It can be followed by a declaration, which
// sees the imports of its file.
type Struct struct {
	Name   string
	Fields string // their names, such as "lo hi"
	After  string
}

// A Func is the edits to one function.
type Func struct {
	Name     string // for a method, "Type.Name"
	Params   string // their types, such as "*g, bool"
	Prologue string // statements to run first
	Edits    []Edit // in the order of their anchors
}

// An Edit adds code at an anchor: a simple statement or, to be replaced, a
// call. The anchor must stand in the function exactly once, apart from spaces
// and comments. An Edit with no code only checks that.
type Edit struct {
	Anchor                 string
	Before, After, Replace string
}

// A splice replaces the bytes from start to end.
type splice struct {
	start, end int
	text       string
}

type parsedFile struct {
	File
	syntax  *ast.File
	tokens  *token.File
	splices []splice
}

// Apply returns the new source of the files that p changes, by index in files.
// It is all or nothing: the error names the first target that is not as p
// expects.
func (p *Patch) Apply(files []File) (map[int][]byte, error) {
	names := p.names()
	parsed := make([]*parsedFile, len(files))
	for i, file := range files {
		mentions := func(name string) bool { return bytes.Contains(file.Source, []byte(name)) }
		if !slices.ContainsFunc(names, mentions) {
			continue
		}
		var err error
		if parsed[i], err = parse(file); err != nil {
			return nil, err
		}
	}
	pkg := index(parsed)
	for _, field := range p.Fields {
		if err := pkg.addField(field); err != nil {
			return nil, err
		}
	}
	for _, s := range p.Structs {
		if err := pkg.checkStruct(s); err != nil {
			return nil, err
		}
	}
	for _, fn := range p.Funcs {
		if err := pkg.edit(fn); err != nil {
			return nil, err
		}
	}
	if err := pkg.checkCallers(p.Callers); err != nil {
		return nil, err
	}

	changed := map[int][]byte{}
	for i, file := range parsed {
		if file != nil && len(file.splices) > 0 {
			changed[i] = file.spliced()
		}
	}
	return changed, nil
}

// names returns words of which a file must have one to be worth parsing.
func (p *Patch) names() []string {
	names := slices.Collect(maps.Keys(p.Callers))
	for _, field := range p.Fields {
		names = append(names, field.Struct+" struct")
	}
	for _, s := range p.Structs {
		names = append(names, s.Name+" struct")
	}
	for _, fn := range p.Funcs {
		names = append(names, fn.Name[strings.IndexByte(fn.Name, '.')+1:])
	}
	return names
}

func parse(file File) (*parsedFile, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, file.Name, file.Source, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil, fmt.Errorf("parsing: %w", err)
	}
	return &parsedFile{File: file, syntax: syntax, tokens: fset.File(syntax.FileStart)}, nil
}

func (f *parsedFile) insert(at token.Pos, text string) {
	offset := f.tokens.Offset(at)
	f.splices = append(f.splices, splice{offset, offset, text})
}

// replace keeps the line breaks of node, inside brackets that text must end with.
func (f *parsedFile) replace(node ast.Node, text string) {
	start, end := f.tokens.Offset(node.Pos()), f.tokens.Offset(node.End())
	if breaks := bytes.Count(f.Source[start:end], []byte("\n")); breaks > 0 {
		text = text[:len(text)-1] + "," + string(bytes.Repeat([]byte("\n"), breaks)) + text[len(text)-1:]
	}
	f.splices = append(f.splices, splice{start, end, text})
}

func (f *parsedFile) text(node ast.Node) []byte {
	return f.Source[f.tokens.Offset(node.Pos()):f.tokens.Offset(node.End())]
}

func (f *parsedFile) spliced() []byte {
	slices.SortStableFunc(f.splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var out []byte
	done := 0
	for _, s := range f.splices {
		out = append(append(out, f.Source[done:s.start]...), s.text...)
		done = s.end
	}
	return append(out, f.Source[done:]...)
}
