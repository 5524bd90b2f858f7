package gauge

import (
	"encoding/json"
	"flag"
	"log"
	"os"
)

// A Scenario is one thing that a program can be told to do, and Result is the type of what
// it then prints. A test that names a field which the scenario lacks does not compile.
type Scenario[Result any] struct{ Name string }

// These flags are for every scenario that takes random steps.
var (
	Seed  = flag.Uint64("seed", 1, "for a mix: the seed of its steps")
	Scale = flag.Int("scale", 1, "for a mix: how many times the goroutines or containers to make")
)

var scenarios = map[string]func() any{}

// Define adds a scenario to those that Main can run.
func Define[Result any](name string, run func() Result) Scenario[Result] {
	scenarios[name] = func() any { return run() }
	return Scenario[Result]{name}
}

// Main runs the scenario that the command line names after any flags, and prints its result as JSON.
func Main() {
	flag.Parse()
	run, ok := scenarios[flag.Arg(0)]
	if !ok {
		log.Fatalf("there is no scenario %q", flag.Arg(0))
	}
	if err := json.NewEncoder(os.Stdout).Encode(run()); err != nil {
		log.Fatal(err)
	}
}

// With returns the scenario with some flags for its program, which have spaces between them.
func (s Scenario[Result]) With(flags string) Scenario[Result] {
	return Scenario[Result]{flags + " " + s.Name}
}
