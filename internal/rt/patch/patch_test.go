package patch

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

const source = `package p

type box struct {
	size int // last
}

func (box) grow(n int) int { return n }

func grow(b *box, n int) int {
	old := b.size
	if n > old {
		b.size = alloc( // wrapped
			n,
		)
	}
	return old
}
`

func growPatch() Patch {
	return Patch{
		Fields:  []Field{{"box", "extra bool"}},
		Structs: []Struct{{"box", "size", "type crate = box", "a box is copied whole"}},
		Funcs: []Func{{Name: "grow", Params: "*box, int", Prologue: "enter()", Edits: []Edit{
			{Anchor: "old:=b.size", Before: "before()", After: "after()", Protects: "the size is read first"},
			{Anchor: "alloc(n)", Replace: "lease(b, n)"},
		}}},
		Callers: []Callers{{"alloc", []string{"grow"}, "each one must lease"}},
	}
}

func TestApplyKeepsLines(t *testing.T) {
	changed, err := Apply([]File{{"other.go", []byte("not even Go")}, {"renamed.go", []byte(source)}}, growPatch())
	if err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer(
		"size int", "size int; extra bool",
		"// last\n}", "// last\n}; type crate = box",
		"n int) int {\n", "n int) int {enter();\n",
		"old := b.size", "before(); old := b.size; after()",
		"alloc( // wrapped\n\t\t\tn,\n\t\t)", "lease(b, n,\n\n)",
	).Replace(source)
	if len(changed) != 1 || string(changed[1]) != want {
		t.Errorf("got %s\nwant %s", changed[1], want)
	}
}

func TestPatchesMeetAtOneStatement(t *testing.T) {
	at := func(edit Edit) Patch {
		edit.Anchor = "work()"
		return Patch{Funcs: []Func{{Name: "f", Edits: []Edit{edit}}}}
	}
	changed, err := Apply([]File{{"p.go", []byte("package p; func f() { work() }")}},
		at(Edit{Replace: "other()", After: "first()"}), at(Edit{Before: "before()", After: "second()"}))
	want := "package p; func f() { before(); other(); first(); second() }"
	if err != nil || string(changed[0]) != want {
		t.Errorf("got %s, %v; want %s", changed[0], err, want)
	}
}

func TestApplyRefusesChangedSource(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"type box", "type crate", "struct box is missing"},
		{"size int", "size, more int", "it has (size more), not (size) (a box is copied whole)"},
		{"func grow", "func enlarge", "func grow is missing"},
		{"*box, n int", "*box, n uint", "it takes (*box, uint)"},
		{"old := b.size", "old := b.size + 1", "0 times, not once (the size is read first)"},
		{"old := b.size\n\tif", "if old := b.size;", "0 times"},
		{"return old", "return alloc(n)", "2 times"},
		{
			"old := b.size\n\tif n > old {\n\t\tb.size = alloc( // wrapped\n\t\t\tn,\n\t\t)",
			"{ alloc(n); old := b.size", "has moved",
		},
		{"type box", "func other() { alloc(1) }\ntype box", "new caller, other (each one must lease)"},
		{"return old", "return (", "parsing: p.go:"},
	} {
		changed, err := Apply([]File{{"p.go", []byte(strings.Replace(source, c.old, c.new, 1))}}, growPatch())
		if changed != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: %v, want %q", c.new, err, c.want)
		}
	}
}

func TestBundleTypeChecksInItsHost(t *testing.T) {
	const (
		host = "package host\ntype stack struct{ size int }\nvar size, _ = 1, xGrow(stack{})"
		user = `package user
import "example.test/lib"
import "example.test/limits"
import "example.test/text"
var _ = text.Repeat("x", limits.Int8)
func Grow(s stack) int { box := lib.Box{Size: s.size}; return box.Len() + lib.Size + size }`
		lib = `package lib
import "example.test/atomic"
const Size = 1
type Box struct { Size int; n atomic.Int32 }
func Len(b *Box) int { Size := b.Size; return Size }
func (b *Box) Len() int { return Len(b) + Size }`
	)
	bundle := Bundle{
		Into: "host",
		Packages: []Package{
			{Name: "user", Prefix: "x", Files: []File{{"user.go", []byte(user)}}},
			{Name: "lib", Prefix: "xLib", Files: []File{{"lib.go", []byte(lib)}}},
			{Name: "limits", Prefix: "Max", In: "math"},
		},
		Imports: map[string]string{"example.test/atomic": "sync/atomic", "example.test/text": "strings"},
	}
	files, err := bundle.Files()
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	var syntax []*ast.File
	for _, file := range append(files, File{"host.go", []byte(host)}) {
		parsed, err := parser.ParseFile(fset, file.Name, file.Source, 0)
		if err != nil {
			t.Fatal(err)
		}
		syntax = append(syntax, parsed)
	}
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("host", fset, syntax, nil)
	if err != nil {
		t.Fatalf("%v in %s", err, files)
	}
	if got, want := strings.Join(pkg.Scope().Names(), " "), "size stack xGrow xLibBox xLibLen xLibSize"; got != want {
		t.Errorf("the host declares %s, want %s", got, want)
	}
}

func TestNamesThatWouldBecomeOneAreRefused(t *testing.T) {
	file := File{"a.go", []byte("package a\nfunc guard() {}\nfunc Guard() {}\n")}
	bundle := Bundle{Into: "b", Packages: []Package{{Name: "a", Prefix: "a", Files: []File{file}}}}
	if _, err := bundle.Files(); err == nil || !strings.Contains(err.Error(), "guard and Guard") {
		t.Errorf("got the error %v", err)
	}
}
