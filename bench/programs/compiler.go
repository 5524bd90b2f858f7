package main

import (
	"context"
	"strings"

	"github.com/presize-dev/presize/internal/process"
)

// largestPackage is the largest in Go's own source.
const largestPackage = "cmd/compile/internal/ssa"

// prepareCompiler has go build what that package imports, and returns the arguments that compile it.
func prepareCompiler(s *site) ([]string, error) {
	list := func(args ...string) (string, error) {
		argv := append([]string{"go", "list", "-pgo=off"}, args...)
		output, _, err := process.Output(context.Background(), s.dir, buildEnvironment, argv...)
		return output, err
	}
	imports, err := list("-f", `{{join .Imports "\n"}}`, largestPackage)
	if err != nil {
		return nil, err
	}
	const line = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"
	config, err := list(append([]string{"-export", "-f", line}, strings.Fields(imports)...)...)
	if err != nil {
		return nil, err
	}
	files, err := list("-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, largestPackage)
	if err != nil {
		return nil, err
	}
	args := []string{"-p", largestPackage, "-std", "-complete", "-importcfg", "importcfg", "-o", outputPath}
	return append(args, strings.Split(strings.TrimSpace(files), "\n")...), s.write("importcfg", config)
}
