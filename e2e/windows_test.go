package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var withWine = flag.Bool("wine", false,
	"run Windows builds, which needs Debian's wine64, wine and binutils-mingw-w64-x86-64")

var forWindows = []string{"GOOS=windows", "GOARCH=amd64"}

// useWine gives the test a Windows of its own. Go needs ProcessPrng, which Wine 8 lacks, so a library
// forwards that to an older function with the same job.
func useWine(t *testing.T) {
	if !*withWine {
		t.Skip("needs -wine")
	}
	prefix, dir := t.TempDir(), t.TempDir()
	t.Setenv("WINEPREFIX", prefix)
	t.Setenv("WINEDEBUG", "-all")
	t.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml=")
	// Started by the first program, the server and its services would keep that one's output open.
	for _, argv := range [][]string{{"wineserver", "-p"}, {"wineboot", "-i"}} {
		if err := Command(nil, argv...).Run(); err != nil {
			t.Fatalf("%s: %v", argv[0], err)
		}
	}
	t.Cleanup(func() { Output(t, nil, "sh", "-c", "wineserver -k; wineserver -w") })

	const exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
	definition, object := filepath.Join(dir, "exports.def"), filepath.Join(dir, "empty.o")
	if err := os.WriteFile(definition, []byte(exports), 0o666); err != nil {
		t.Fatal(err)
	}
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	Output(t, nil, "x86_64-w64-mingw32-as", "-o", object, os.DevNull)
	Output(t, nil, "x86_64-w64-mingw32-ld", "-shared", "-e", "0", "-o", library, object, definition)
}

func TestTheRuntimeOnWindows(t *testing.T) {
	useWine(t)
	for _, toolchain := range toolchainsIfWhole() {
		env := append([]string{"GOTOOLCHAIN=" + toolchain}, forWindows...)
		t.Run(toolchain+"/default", func(t *testing.T) {
			checked.buildPair(t, scenarios, env, "wine").check(movers, throughWrappers, soundObjects)
			checked.stress(t, env, "-race=false", 20, "wine")
		})
		t.Run(toolchain+"/fullest", func(t *testing.T) {
			fullest.buildPair(t, scenarios, env, "wine").check(soundObjects, trimBehaviours)
			fullest.stress(t, env, "-race=false", 20, "wine")
		})
	}
}

func TestPresizeOnWindows(t *testing.T) {
	useWine(t)
	dir := t.TempDir()
	goroot, presize := filepath.Join(dir, "go"), filepath.Join(dir, "presize.exe")
	overlay := "-overlay=" + withOlderDeleting(t)
	buildWindowsToolchain(t, goroot, overlay)
	Output(t, forWindows, "go", "build", overlay, "-o", presize, "../cmd/presize")
	if err := os.CopyFS(filepath.Join(dir, "m"), os.DirFS("../cmd/presize/testdata/module")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(dir, "m"))
	env := []string{"WINEPATH=Z:" + goroot + "/bin", `GOCACHE=C:\cache`, "GOTOOLCHAIN=local", "GOROOT=", "GOFLAGS="}
	run := func(argv ...string) string { return Output(t, env, append([]string{"wine"}, argv...)...) }

	run(presize, "build", "-o", "hooked.exe", "./probe")
	run(presize, "sdk", "../sdk")
	run("../sdk/bin/go.exe", "build", "-o", "plain.exe", "./probe")
	for _, binary := range []string{"hooked.exe", "plain.exe"} {
		run(presize, "version", "-check", binary)
		if out := strings.TrimSpace(run(binary)); out != "sized" {
			t.Errorf("%s printed %q", binary, out)
		}
	}
}

// buildWindowsToolchain makes one from the source of this machine's own.
func buildWindowsToolchain(t *testing.T, goroot, overlay string) {
	source := strings.TrimSpace(Output(t, nil, "go", "env", "GOROOT"))
	tools := filepath.Join(goroot, "pkg/tool/windows_amd64")
	Output(t, nil, "mkdir", "-p", tools)
	Output(t, nil, "cp", "-RL", source+"/src", source+"/VERSION", source+"/go.env", goroot)
	Output(t, nil, "cp", "-RL", source+"/pkg/include", goroot+"/pkg")
	Output(t, nil, "chmod", "-R", "u+w", goroot)
	Output(t, forWindows, "go", "build", overlay, "-o", goroot+"/bin/", "cmd/go")
	Output(t, forWindows, "go", "build", "-pgo=off", "-o", tools+"/", "cmd/compile", "cmd/link", "cmd/asm")
}

// withOlderDeleting returns an overlay in which Go deletes files as on an old Windows. Wine 8 lacks the
// newer way, and says so with an error that Go does not expect.
func withOlderDeleting(t *testing.T) string {
	source := strings.TrimSpace(Output(t, nil, "go", "env", "GOROOT")) + "/src/internal/syscall/windows/at_windows.go"
	dir := t.TempDir()
	changed, overlay := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json")
	code, err := os.ReadFile(source)
	code = bytes.Replace(code, []byte("var TestDeleteatFallback bool"), []byte("var TestDeleteatFallback = true"), 1)
	list, _ := json.Marshal(map[string]map[string]string{"Replace": {source: changed}})
	if err := errors.Join(err, os.WriteFile(changed, code, 0o666), os.WriteFile(overlay, list, 0o666)); err != nil {
		t.Fatal(err)
	}
	return overlay
}
