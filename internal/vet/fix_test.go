package vet

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/presize-dev/presize/analysis/suite"
)

// inModule makes a module of one file, main.go, and goes to its folder.
func inModule(t *testing.T, source string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"go.mod": "module sample\n\ngo 1.26\n", "main.go": source} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFixKeepsHowAFileWasSaved(t *testing.T) {
	const before, after = "package p\n\nvar a = 1\n", "package p\n\nvar a = 1\n\nvar b = 2\n"
	for _, save := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		end := len(save(before))
		got, err := apply([]byte(save(before)), []*Finding{{Fix: []Edit{{end, end, "\nvar b=2"}}}})
		if string(got) != save(after) || err != nil {
			t.Errorf("got %q and error %v, want %q", got, err, save(after))
		}
	}
}

func TestAFixReformatsNothingElse(t *testing.T) {
	const before, added = "package p\nvar   a=1\r\n", "var b = 2\n"
	got, err := apply([]byte(before), []*Finding{{Fix: []Edit{{len(before), len(before), added}}}})
	if string(got) != before+added || err != nil {
		t.Errorf("got %q and error %v, want %q", got, err, before+added)
	}
}

func TestBadEditsAreRefused(t *testing.T) {
	for cause, edits := range map[string][]Edit{
		"overlap":        {{0, 5, ""}, {3, 7, ""}},
		"wouldn't parse": {{9, 9, "("}},
	} {
		_, err := apply([]byte("package p\n"), []*Finding{{Fix: edits}})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error is %v, want one with %q", err, cause)
		}
	}
}

// The parts that random loops are made of. Each function has the parameters of harness's
// type loop, each header declares i and v, and each body appends to out.
var (
	declarations = []string{
		"var out []int",
		"out := []int{}",
		"out := make([]int, 0)",
		"out := make([]int, 1, 3)",
		"out := spare",
		"out := src[:len(src)/2]",
		"var out []int\nout = spare[:0]",
	}
	headers = []string{
		"for i, v := range src {",
		"for i := range src {\nv := src[i]",
		"for i, v := range [0]int{} {",
		"for i := range n {\nv := i",
		"for i := range zero {\nv := i",
		"for i := 0; i < n; i++ {\nv := i",
		"for i := -n; i <= n|1; i++ {\nv := i",
		"for i := n; i > len(src)-1; i-- {\nv := i",
		"for i := 1; i < len(src); i++ {\nv := src[i]",
		"for i := len(src) - 1; i >= 0; i-- {\nv := src[i]",
		"for j := uint8(3); j < uint8(n); j++ {\ni, v := int(j)-3, int(j)",
		"for i := 0; i < n<<40; i++ {\nv := src[i]",
	}
	bodies = []string{
		"out = append(out, i+v)",
		"out = append(out, i, v, i, v, i, v, i, v, i)",
		"out = append(out, i+12/v)",
		"out = append(out, v)\nkept = append(kept, &out[i])",
		"out = append(out, v+i)\nkept = append(kept, &append(out, 0)[0])",
		"if out == nil {\nv = 99\n}\nout = append(out, i+v)",
		"if v == 3 {\nbreak\n}\nout = append(out, i+v)",
		"out = append(out, i+v)\nn--",
	}
	copies = []string{
		"for _, v := range src {\nout = append(out, v)",
		"for i := 0; i < len(src); i++ {\nout = append(out, src[i])",
	}
)

// harness prints all that a caller can see of each loop, but for capacity.
const harness = `package main

import "fmt"

const zero = 0

type loop func(n int, src, spare []int) (result []int, kept []*int)

func try(name int, f loop, n int, src []int) {
	array := []int{7, 7, 7}
	defer func() { fmt.Println(name, n, "leaves", src, array, recover()) }()
	result, kept := f(n, src, array[:1])
	for _, p := range kept {
		*p += 100
	}
	fmt.Printf("%d %d gives %#v\n", name, n, result)
}

func main() {
	for name, f := range loops {
		for _, n := range []int{-2, 0, 1, 12} {
			for _, src := range [][]int{nil, {0}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}} {
				try(name, f, n, src)
			}
		}
	}
}
`

func randomProgram(seed uint64, functions int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(parts []string) string { return parts[random.IntN(len(parts))] }
	var text strings.Builder
	text.WriteString(harness + "\nvar loops = []loop{\n")
	for range functions {
		loop := pick(headers) + "\n" + pick(bodies)
		if random.IntN(6) == 0 {
			loop = pick(copies)
		}
		text.WriteString("func(n int, src, spare []int) (result []int, kept []*int) {\n")
		fmt.Fprintf(&text, "%s\n%s\n}\nreturn out, kept\n},\n", pick(declarations), loop)
	}
	return text.String() + "}\n"
}

func runProgram(t *testing.T) []string {
	t.Helper()
	out, err := exec.Command("go", "run", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("go run: %v\n%s", err, out[max(len(out)-2000, 0):])
	}
	return strings.Split(string(out), "\n")
}

func TestFixesKeepTheResultsOfRandomLoops(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a large program twice")
	}
	const seed, functions, leastFixes = 1, 600, 40
	inModule(t, randomProgram(seed, functions))
	before := runProgram(t)

	result, err := Check(suite.All(), []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	changes := result.Changes()
	if len(changes) != 1 || len(result.Errors) > 0 {
		t.Fatalf("%d files are changed, want 1; the errors are %q", len(changes), result.Errors)
	}
	if fixes := len(changes[0].Fixed); fixes < leastFixes {
		t.Errorf("only %d loops are fixed, want at least %d", fixes, leastFixes)
	}
	if err := os.WriteFile(changes[0].File, changes[0].New, 0o666); err != nil {
		t.Fatal(err)
	}
	after := runProgram(t)
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] {
			t.Fatalf("a fix changes a result:\nbefore: %s\nafter:  %s", before[i], after[i])
		}
	}
}
