package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/presize-dev/presize/e2e"
)

var withTools = flag.Bool("tools", false, "install garble, orchestrion and delve, and run the scripts that use them")

func TestMain(m *testing.M) { e2e.Main(m) }

// Each of these compiles the runtime or the standard library in a way of its own, or
// measures for a while, so -short leaves them out.
var slowScripts = []string{
	"cgo", "compare", "cross", "flags", "gain", "modules", "overlay", "stop", "test", "toolexec", "trimpath",
	"route", "sdk", "steady", "tune", "vet",
}

// TestScripts runs real builds. Each script starts in a module whose package
// "probe" prints "sized" or "stock", by whether its stacks still move.
func TestScripts(t *testing.T) {
	shared := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOPATH", "CC"}
	values := strings.Split(e2e.Output(t, nil, append([]string{"go", "env"}, shared...)...), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			script := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
			if testing.Short() && slices.Contains(slowScripts, script) {
				env.T().Skip("is slow")
			}
			for i, name := range shared {
				env.Setenv(name, values[i])
			}
			// What it takes to fetch the other toolchain through a proxy.
			for _, name := range []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("PATH", e2e.Dir+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("GOENV", filepath.Join(env.WorkDir, "goenv"))
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("PRESIZE_DIR", e2e.Dir)
			env.Setenv("NEWEST", e2e.Toolchains[len(e2e.Toolchains)-1])
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/module"))
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "root":
				return os.Geteuid() == 0, nil
			case "tools":
				return *withTools, nil
			}
			return e2e.Has(strings.TrimPrefix(name, "has:")), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "same": same, "rewrite": rewrite, "capture": capture,
			"patches": patches, "addsatmost": addsAtMost,
		},
	})
}

// status CODE COMMAND... runs a command that must exit with a code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// same A B compares two binaries, without printing them.
func same(ts *testscript.TestScript, negated bool, args []string) {
	if equal := ts.ReadFile(args[0]) == ts.ReadFile(args[1]); equal == negated {
		ts.Fatalf("same bytes in %s and %s: %v", args[0], args[1], equal)
	}
}

// rewrite FROM TO OLD NEW copies a file, with all of a text replaced.
func rewrite(ts *testscript.TestScript, _ bool, args []string) {
	source := []byte(ts.ReadFile(args[0]))
	if !bytes.Contains(source, []byte(args[2])) {
		ts.Fatalf("%s has no %q", args[0], args[2])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), bytes.ReplaceAll(source, []byte(args[2]), []byte(args[3])), 0o666))
}

// capture NAME sets a variable to the output of the last command.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

var patchedFile = regexp.MustCompile(`(?m)^\+\+\+ b/src/(.*)/[^/\n]*$`)

// patches PACKAGE... checks that the last command printed a diff of just those, which are in order.
func patches(ts *testscript.TestScript, _ bool, args []string) {
	var packages []string
	for _, match := range patchedFile.FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		packages = append(packages, match[1])
	}
	slices.Sort(packages)
	packages = slices.Compact(packages)
	if !slices.Equal(packages, args) {
		ts.Fatalf("the diff is of %q", packages)
	}
}

// addsatmost N checks how many lines the diff adds that the last command printed.
func addsAtMost(ts *testscript.TestScript, _ bool, args []string) {
	most, err := strconv.Atoi(args[0])
	ts.Check(err)
	diff := ts.ReadFile("stdout")
	if added := strings.Count(diff, "\n+") - strings.Count(diff, "\n+++ b/"); added > most {
		ts.Fatalf("the diff adds %d lines", added)
	}
}
