// Package generated writes random Go programs, to compare presize's runtime with stock Go's.
//
// A program is a tree of constructs, and depends only on its seed. It is correct, and what it
// prints depends on no schedule, address, capacity or order of a map. Its parts are:
//
//	constructs  Templates of Go code, with a file for each kind. One that is named "wait: select"
//	            is a block of statements of the kind "wait". Its dot is a scope. It may use the
//	            trace t and the number x, and adds what it has seen to both.
//	harness     The package that every program imports. It runs copies of a program side by
//	            side, ends each wait only after a collection, and fills and checks objects.
package generated

import (
	"embed"
	"fmt"
	"go/format"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed constructs/*.tmpl
var constructFiles embed.FS

//go:embed harness/*.go
var harnessFiles embed.FS

var templates = template.Must(template.ParseFS(constructFiles, "constructs/*.tmpl"))

// Source returns the file of the program for a seed.
func Source(seed int) ([]byte, error) {
	p := &program{Seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), statementsLeft: statementsInProgram}
	source, err := scope{program: p}.render("program")
	if err != nil {
		return nil, fmt.Errorf("generating seed %d: %w", seed, err)
	}
	formatted, err := format.Source([]byte(source + strings.Join(p.declarations, "")))
	if err != nil {
		return nil, fmt.Errorf("formatting seed %d: %w", seed, err)
	}
	return formatted, nil
}

const mainFile = `package main

import "generated/harness"

func main() { harness.Main() }
`

// WriteModule writes one command that has the programs of many seeds, since building is most of
// their cost. The command's arguments are the seeds to run.
func WriteModule(dir string, seeds []int) error {
	files := map[string][]byte{"go.mod": []byte("module generated\n\ngo 1.26\n"), "main.go": []byte(mainFile)}
	for _, seed := range seeds {
		source, err := Source(seed)
		if err != nil {
			return err
		}
		files[fmt.Sprintf("seed%d.go", seed)] = source
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return os.CopyFS(dir, harnessFiles)
}
