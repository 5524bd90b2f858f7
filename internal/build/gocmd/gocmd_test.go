package gocmd

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWithHook(t *testing.T) {
	for _, c := range []struct{ goflags, line, want string }{
		{"", "build", "build|-toolexec=hook"},
		{"", "build -C dir -o x .", "build|-C|dir|-toolexec=hook|-o|x|."},
		{"", "build --C=dir", "build|--C=dir|-toolexec=hook"},
		{"", "build -v -toolexec theirs -a", "build|-v|-toolexec=hook theirs|-a"},
		{"", "build -toolexec=a --toolexec=b", "build|-toolexec=a|-toolexec=hook b"},
		{"", "build -o -toolexec .", "build|-toolexec=hook|-o|-toolexec|."},
		{"", "build -o", "build|-toolexec=hook|-o"},
		{"", "run . -toolexec=mine", "run|-toolexec=hook|.|-toolexec=mine"},
		{`-v "-toolexec='a b' c"`, "build", "build|-toolexec=hook 'a b' c"},
		{"-toolexec=a", "build -toolexec=", "build|-toolexec=hook"},

		{"", "test ./...", "test|-toolexec=hook|-count=1|./..."},
		{"", "test a b -toolexec theirs", "test|a|b|-toolexec=hook theirs|-count=1"},
		{"", "test . -own value -count 3", "test|-toolexec=hook|.|-own|value|-count|3"},
		{"", "test -test.count=3", "test|-toolexec=hook|-test.count=3"},
		{"", "test -run -count", "test|-toolexec=hook|-count=1|-run|-count"},
		{"", "test . -args -count=3", "test|-toolexec=hook|-count=1|.|-args|-count=3"},
		{"", "test . -v word -count=3", "test|-toolexec=hook|-count=1|.|-v|word|-count=3"},
		{"-count=2\n", "test", "test|-toolexec=hook"},
	} {
		words := strings.Fields(c.line)
		command := Command{Verb: words[0], Args: words[1:], GOFLAGS: c.goflags, Hook: []string{"hook"}, Uncached: true}
		argv, err := command.WithHook()
		if got := strings.Join(argv, "|"); err != nil || got != c.want {
			t.Errorf("%q with GOFLAGS %q: got %s, %v; want %s", c.line, c.goflags, got, err, c.want)
		}
	}
}

func TestWithHookErrors(t *testing.T) {
	for want, c := range map[string]Command{
		"GOFLAGS: a ' is not closed":   {GOFLAGS: "'-v"},
		`-toolexec: a " is not closed`: {Args: []string{`-toolexec="a`}},
		"both kinds of quote":          {Hook: []string{`it's "here"`}},
		"-compiler=gccgo":              {GOFLAGS: "-compiler=gccgo"},
	} {
		if _, err := c.WithHook(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCutVerb(t *testing.T) {
	for line, want := range map[string]string{
		"":                  "",
		"-C":                "-C",
		"-C dir":            "",
		"env GOROOT":        "env GOROOT",
		"-C build env":      "env -C build",
		"--C=dir build -v":  "build --C=dir -v",
		"-v -C dir build .": "-v -C dir build .",
	} {
		verb, rest := CutVerb(strings.Fields(line))
		if got := strings.Join(append([]string{verb}, rest...), " "); got != want {
			t.Errorf("%q is cut as %q, want %q", line, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`a 'b c' "d'e" '' it's "'" C:\Program`)
	f.Fuzz(func(t *testing.T, list string) {
		words, err := split(list)
		if err != nil {
			return
		}
		joined, err := join(words)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := split(joined); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q came back as %q, %v", words, again, err)
		}
	})
}

func FuzzWithHookKeepsArguments(f *testing.F) {
	f.Add("-C d -run x . -own y -- z")
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Fields(line)
		if strings.Contains(line, "toolexec") || strings.Contains(line, "compiler") {
			return
		}
		argv, err := Command{Verb: "test", Args: args, Hook: []string{"hook"}}.WithHook()
		if err != nil {
			t.Fatal(err)
		}
		rest := slices.DeleteFunc(argv[1:], func(arg string) bool { return arg == "-toolexec=hook" })
		if !slices.Equal(rest, args) {
			t.Errorf("%q became %q", args, rest)
		}
	})
}

func TestSplit(t *testing.T) {
	words := strings.Fields
	for line, want := range map[string]Program{
		"run -C d -tags x . -v a": {Dir: "d", Flags: words("-tags x"), Packages: words("."), Args: words("-v a")},
		"run a.go b.go c":         {Packages: words("a.go b.go"), Args: words("c")},
		"test -bench .":           {Bench: "."},
		"test -race -bench X ./p -benchtime=9x -short -cpu 2": {
			Flags: words("-race"), Packages: words("./p"), Args: words("-test.short -test.cpu=2"),
			Bench: "X", BenchTime: "9x",
		},
		"test ./p -own v -bench=. -args -count 1": {Packages: words("./p"), Args: words("-own v -count 1"), Bench: "."},
	} {
		got, err := Split(words(line)[0], words(line)[1:])
		if err != nil {
			t.Errorf("%s: %v", line, err)
		} else if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) { // a nil list is as good as an empty one
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
