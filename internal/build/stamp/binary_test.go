package stamp

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

const carrierSource = `package main

import _ "embed"

var stamp string

//go:embed text
var text string

//go:embed bytes
var bytes []byte

func main() { println(stamp, text, bytes) }
`

// A carrier is a program that stock Go builds. The linker gives it its stamp, if it has
// one, just as it does in a patched runtime. Like the binaries of early releases, it
// has no build setting.
type carrier struct {
	stamp       Stamp
	text, bytes []byte // embedded
}

func (c carrier) build(t *testing.T, goos, ldflags string) []byte {
	dir := t.TempDir()
	write(t, dir, "go.mod", []byte("module carrier\ngo 1.26\n"))
	write(t, dir, "main.go", []byte(carrierSource))
	write(t, dir, "text", c.text)
	write(t, dir, "bytes", c.bytes)
	if c.stamp != (Stamp{}) {
		ldflags += " -X 'main.stamp=" + c.stamp.String() + "'"
	}
	build := exec.Command("go", "build", "-o", "out", "-ldflags", ldflags)
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS="+goos, "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binary, err := os.ReadFile(filepath.Join(dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func write(t *testing.T, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyABinarysOwnStampIsRead(t *testing.T) {
	innerStamp := Stamp{"v0.1.0", "0123456789abcdef", "off"}
	outerStamp := Stamp{"v0.2.0", "fedcba9876543210", "budget=16m"}
	for _, target := range []struct{ goos, ldflags string }{
		{"linux", ""}, {"linux", "-s -w"}, {"darwin", "-s -w"}, {"windows", "-s -w"},
	} {
		t.Run(target.goos+target.ldflags, func(t *testing.T) {
			if testing.Short() && target.goos != "linux" {
				t.Skip("compiles another runtime")
			}
			build := func(c carrier) []byte { return c.build(t, target.goos, target.ldflags) }
			inner := build(carrier{stamp: innerStamp})
			plain := build(carrier{text: inner, bytes: inner})
			for name, c := range map[string]struct {
				file []byte
				want Stamp
			}{
				"patched":                     {inner, innerStamp},
				"plain, embedding":            {plain, Stamp{}},
				"plain, with one appended":    {slices.Concat(plain, inner), Stamp{}},
				"plain, with a stamp at last": {slices.Concat(plain, []byte(innerStamp.String())), Stamp{}},
				"patched, embedding":          {build(carrier{outerStamp, plain, inner}), outerStamp},
			} {
				got, patched, err := Read(write(t, t.TempDir(), "binary", c.file))
				if err != nil || got != c.want || patched != (c.want != Stamp{}) {
					t.Errorf("%s: got %+v, %v, %v, want %+v", name, got, patched, err, c.want)
				}
			}

			installer := write(t, t.TempDir(), "installer", slices.Concat([]byte("#!/bin/sh\n"), inner))
			if _, patched, err := Read(installer); patched || !errors.Is(err, ErrNotGo) {
				t.Errorf("a script with a binary appended: got %v, %v, want ErrNotGo", patched, err)
			}
		})
	}
}
