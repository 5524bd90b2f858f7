package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestFramesAgreeWithTheCompiler(t *testing.T) {
	listed := regexp.MustCompile(`(?m)^ *(\d+)  (main\.\S+)  `)
	compiled := regexp.MustCompile(`\tTEXT\t(main\.[^\s\[]+)\(SB\), .*ABIInternal, \$(\d+)-`)
	for _, toolchain := range toolchains() {
		for _, target := range []string{"linux-amd64", "linux-arm64", "darwin-arm64", "windows-amd64"} {
			t.Run(toolchain+"-"+target, func(t *testing.T) {
				goos, goarch, _ := strings.Cut(target, "-")
				binary := filepath.Join(t.TempDir(), "stripped")
				env := []string{"GOTOOLCHAIN=" + toolchain, "GOOS=" + goos, "GOARCH=" + goarch}
				assembly := Output(t, env,
					"go", "build", "-gcflags=-S", "-ldflags=-s -w", "-o", binary, "testdata/frames.go")
				got := map[string]string{}
				for _, m := range listed.FindAllStringSubmatch(Output(t, nil, Presize(), "frames", binary), -1) {
					got[m[2]] = m[1]
				}
				functions := compiled.FindAllStringSubmatch(assembly, -1)
				if len(functions) < 6 {
					t.Fatalf("too few functions in\n%s", assembly)
				}
				for _, m := range functions {
					if got[m[1]] != m[2] {
						t.Errorf("%s has a frame of %q, and the compiler says %s", m[1], got[m[1]], m[2])
					}
				}
			})
		}
	}
}
