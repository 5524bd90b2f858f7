// Package release checks what presize takes for granted about Go against a toolchain's own source and help.
// On the day of a new release, this says what has changed, and what to bring up to date:
//
//	go test ./e2e/release -next go1.28.0
package release

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e"
)

var next = flag.String("next", "", "a `toolchain` that presize does not support yet, as GOTOOLCHAIN names it")

const repository = "../.."

// A toolchain is a release of Go that a test reads.
type toolchain struct {
	*testing.T
	name, root string
}

func open(t *testing.T, name string) toolchain {
	if testing.Short() {
		t.Skip("reads the source of every release")
	}
	c := toolchain{T: t, name: name}
	c.root = strings.TrimSpace(c.runGo(nil, "env", "GOROOT"))
	return c
}

// forEachToolchain takes the supported ones, and the next.
func forEachToolchain(t *testing.T, check func(toolchain)) {
	for _, name := range slices.Concat(e2e.Toolchains, strings.Fields(*next)) {
		t.Run(name, func(t *testing.T) { check(open(t, name)) })
	}
}

func (c toolchain) runGo(env []string, args ...string) string {
	out, err := e2e.Command(append(env, "GOTOOLCHAIN="+c.name), append([]string{"go"}, args...)...).Output()
	if err != nil {
		c.Fatalf("go %s, with %s: %v", strings.Join(args, " "), c.name, err)
	}
	return string(out)
}

// source returns a file by its path below src.
func (c toolchain) source(path string) string { return read(c.T, filepath.Join(c.root, "src", path)) }

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// matches returns the first group of each match.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// sourceFiles returns the Go files below a folder, without tests and what they read.
func sourceFiles(t *testing.T, root string) (paths []string) {
	err := filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "vendor"):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// parse goes on past an error, since a newer release may use syntax that this parser lacks.
func parse(t *testing.T, source string) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution|parser.AllErrors)
	if file.Name.Name == "" {
		t.Fatal(err)
	}
	return file
}

// declarations returns the code of a file's functions, types, constants and variables by name. It has
// no comments, and a layout that does not depend on the file's. Methods of one name are joined.
func declarations(t *testing.T, source string) map[string]string {
	code := map[string]string{}
	add := func(name *ast.Ident, node ast.Node) {
		var text bytes.Buffer
		if err := printer.Fprint(&text, token.NewFileSet(), node); err != nil {
			t.Fatal(err)
		}
		code[name.Name] += text.String()
	}
	ast.Inspect(parse(t, source), func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name, node)
		case *ast.TypeSpec:
			add(node.Name, node)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add(name, node)
			}
		default:
			return true
		}
		return false
	})
	return code
}

// words returns those in the strings of some source.
func words(t *testing.T, source string) (all []string) {
	ast.Inspect(parse(t, source), func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			all = append(all, strings.Fields(text)...)
		}
		return true
	})
	return all
}
