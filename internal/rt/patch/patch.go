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
	"slices"
	"strings"
)

// A File is Go source and the name to report it by.
type File struct {
	Name   string
	Source []byte
}

// A Patch is a set of changes to one package, and the facts that they rest on.
//
// Each fact has a sentence, Protects, that says what would go wrong without it. It
// is for the reader, and ends the error when the fact no longer holds.
type Patch struct {
	Fields  []Field
	Structs []Struct
	Funcs   []Func
	Callers []Callers
}

// Callers names all the functions that may call one.
type Callers struct {
	Of       string
	Only     []string
	Protects string
}

// A Field is added at the end of a struct type.
type Field struct {
	Struct string
	Decl   string
}

// A Struct must have just these fields. It can be followed by a declaration, which
// sees the imports of its file.
type Struct struct {
	Name     string
	Fields   string // their names, such as "lo hi"
	After    string
	Protects string
}

// A Func is the edits to one function.
type Func struct {
	Name     string // for a method, "Type.Name"
	Params   string // their types, such as "*g, bool", with " or " between those of releases that differ
	Prologue string // statements to run first
	Edits    []Edit // in the order of their anchors
}

// An Edit adds code at an anchor: a simple statement or, to be replaced, a
// call. The anchor must stand in the function exactly once, apart from spaces
// and comments. An Edit with no code only checks that, and says what it protects.
type Edit struct {
	Anchor                 string
	Before, After, Replace string
	Protects               string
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

// Apply returns the new source of the files that the patches change, by index in
// files. Code that several of them add at one place stands in their order.
//
// It is all or nothing: the error names the first target that is not as expected.
func Apply(files []File, patches ...Patch) (map[int][]byte, error) {
	var names []string
	for _, p := range patches {
		names = append(names, p.names()...)
	}
	parsed := make([]*parsedFile, len(files))
	for i, file := range files {
		mentions := func(name string) bool { return bytes.Contains(file.Source, []byte(name)) }
		if !slices.ContainsFunc(names, mentions) {
			continue
		}
		var err error
		parsed[i], err = parse(file)
		if err != nil {
			return nil, err
		}
	}
	pkg := index(parsed)
	for _, p := range patches {
		if err := p.applyTo(pkg); err != nil {
			return nil, err
		}
	}

	changed := map[int][]byte{}
	for i, file := range parsed {
		if file != nil && len(file.splices) > 0 {
			changed[i] = file.spliced()
		}
	}
	return changed, nil
}

func (p Patch) applyTo(pkg *declarations) error {
	for _, field := range p.Fields {
		if err := pkg.addField(field); err != nil {
			return err
		}
	}
	for _, s := range p.Structs {
		if err := pkg.checkStruct(s); err != nil {
			return explained(err, s.Protects)
		}
	}
	for _, fn := range p.Funcs {
		if err := pkg.edit(fn); err != nil {
			return err
		}
	}
	return pkg.checkCallers(p.Callers)
}

// explained adds to an error what the check that failed is there to protect.
func explained(err error, protects string) error {
	if protects == "" {
		return err
	}
	return fmt.Errorf("%w (%s)", err, protects)
}

// names returns words of which a file must have one to be worth parsing.
func (p Patch) names() (names []string) {
	for _, callers := range p.Callers {
		names = append(names, callers.Of+"(")
	}
	for _, field := range p.Fields {
		names = append(names, "type "+field.Struct+" struct", "\t"+field.Struct+" struct")
	}
	for _, s := range p.Structs {
		names = append(names, s.Name+" struct")
	}
	for _, fn := range p.Funcs {
		names = append(names, fn.Name[strings.IndexByte(fn.Name, '.')+1:]+"(")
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
	// At one offset, what is inserted goes before what is replaced.
	slices.SortStableFunc(f.splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out []byte
	done := 0
	for _, s := range f.splices {
		out = append(append(out, f.Source[done:s.start]...), s.text...)
		done = s.end
	}
	return append(out, f.Source[done:]...)
}
