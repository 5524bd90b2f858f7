package generated

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// statementsInProgram is enough to nest a few levels deep, and keeps a program quick to compile.
const statementsInProgram = 10

// statementKinds are the kinds of construct that may stand anywhere, as often as they are listed.
var statementKinds = []string{
	"call", "call", "call", "call", "hidden", "hidden", "hidden", "unwind", "unwind", "wait", "wait",
	"goroutine", "iterator", "reflect", "shared", "map", "slice", "objects",
}

type program struct {
	Seed           int
	random         *rand.Rand
	statementsLeft int
	names          int
	declarations   []string
}

// A scope is a place in a program. Its exported fields and methods are for templates.
type scope struct {
	*program
	Name    string // the name of the declaration that is being written
	Element string // the harness's type that the container in hand holds
	Key     string // the type of that container's keys
	Escape  string // a statement that unwinds the stack as far as something that expects it
}

func (s scope) render(name string) (string, error) {
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name, s)
	return strings.TrimSpace(text.String()), err
}

// Any returns a block with a random construct of a kind.
func (s scope) Any(kind string) (string, error) {
	var names []string
	for _, t := range templates.Templates() {
		if strings.HasPrefix(t.Name(), kind+": ") {
			names = append(names, t.Name())
		}
	}
	if len(names) == 0 {
		return "", fmt.Errorf("no construct is of the kind %q", kind)
	}
	slices.Sort(names)
	name := s.Pick(names...)
	code, err := s.render(name)
	return fmt.Sprintf("{ // %s\n%s\n}", name, code), err
}

// Body returns statements of any kinds. Once the program is long enough, it returns one wait.
func (s scope) Body() (string, error) {
	if s.statementsLeft <= 0 {
		return s.Any("wait")
	}
	statements := make([]string, s.Between(1, 2))
	s.statementsLeft -= len(statements)
	for i := range statements {
		var err error
		statements[i], err = s.Any(s.Pick(statementKinds...))
		if err != nil {
			return "", err
		}
	}
	if s.Escape != "" {
		statements = append(statements, "if x%4 == 0 {\n"+s.Escape+"\n}")
	}
	return strings.Join(statements, "\n"), nil
}

// Bodies returns as many bodies as make the program long enough.
func (s scope) Bodies() (bodies []string, err error) {
	for s.statementsLeft > 0 && err == nil {
		var body string
		body, err = s.Body()
		bodies = append(bodies, body)
	}
	return bodies, err
}

// Declare adds a function to the file, from a template, and returns its name.
func (s scope) Declare(template string) (string, error) {
	s.names++
	s.Name = fmt.Sprintf("%s%d_%d", template, s.Seed, s.names)
	code, err := s.render(template)
	s.declarations = append(s.declarations, "\n\n//go:noinline\n"+code)
	return s.Name, err
}

// Expecting returns the scope inside code that survives a statement such as a panic.
// A new goroutine expects none.
func (s scope) Expecting(escape string) scope {
	s.Escape = escape
	return s
}

// WithTypes returns a scope with a random Element and Key.
func (s scope) WithTypes() scope {
	s.Element = s.Pick("Word", "Half", "Text", "Wide", "Boxed")
	s.Key = s.Pick("Word", "Half", "Text", "Wide")
	return s
}

// Pick returns one of the choices.
func (s scope) Pick(choices ...string) string { return choices[s.random.IntN(len(choices))] }

// Between returns a number from low to high.
func (s scope) Between(low, high int) int { return low + s.random.IntN(high-low+1) }

// UpTo returns a number from 1 to high. Small orders of magnitude are as likely as large ones.
func (s scope) UpTo(high int) int { return s.Between(1, max(1, high>>s.random.IntN(7))) }

// Frame returns the size of a frame. Most are small, since a deep stack is not packed.
func (s scope) Frame() int {
	if s.random.IntN(8) == 0 {
		return s.UpTo(100_000)
	}
	return s.UpTo(3000)
}

// Collections returns how many a wait lasts. It takes three to pack a stack, to free its slot
// by moving it again, and to find what still points at that slot.
func (s scope) Collections() string { return s.Pick("1", "1", "1", "1", "2", "4") }
