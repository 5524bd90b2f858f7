package toolexec

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func FuzzResponseFile(f *testing.F) {
	f.Add("-o|C:\\new dir\\a.o||say \"hi\"|two\nlines|$x`y`|\\")
	f.Fuzz(func(t *testing.T, list string) {
		args := strings.Split(list, "|")
		for _, d := range []dialect{linePerArg, quotedArgs} {
			d.decode(list) // any text at all must not crash it
			if got := d.decode(d.encode(args)); !slices.Equal(got, args) {
				t.Errorf("in dialect %d, %q came back as %q", d, args, got)
			}
		}
	})
}

func TestDialectOfRelease(t *testing.T) {
	for release, want := range map[string]dialect{
		"go1.26.8": linePerArg, "go1.27rc1": quotedArgs, "go1.27.3-X:simd": quotedArgs, "go1.27.3 (vendor)": quotedArgs,
	} {
		t.Setenv("GOVERSION", release)
		if got := toolDialect(); got != want {
			t.Errorf("%s has dialect %d, want %d", release, got, want)
		}
	}
}

func TestTrimRuleJoinsTheLastFlag(t *testing.T) {
	for flags, want := range map[string]string{
		"-std":                       "-std -trimpath ours",
		"-trimpath go's -std":        "-trimpath ours;go's -std",
		"-trimpath go's -trimpath=x": "-trimpath go's -trimpath=ours;x",
	} {
		if got := strings.Join(withTrimRule(strings.Fields(flags), "ours"), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAliasFollowsTheExecutable(t *testing.T) {
	cache, executable := t.TempDir(), filepath.Join(t.TempDir(), "presize.exe")
	for _, program := range []string{"one", "one", "two"} {
		if err := os.WriteFile(executable, []byte(program), 0o777); err != nil {
			t.Fatal(err)
		}
		alias, err := Alias(executable, cache)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(alias); string(got) != program || filepath.Base(alias) != "compile.exe" {
			t.Errorf("%s holds %q, %v; want %q", alias, got, err, program)
		}
	}
}
