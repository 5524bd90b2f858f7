package main

import "github.com/presize-dev/presize/e2e"

// An arm is one way to build and run tests.
type arm int

const (
	stock arm = iota
	byDefault
	harshest
	armCount
)

func (a arm) String() string {
	return [armCount]string{"stock", "default", "harshest"}[a]
}

// command returns what stands in for "go" in the arm's builds.
func (a arm) command(presize string) []string {
	return [armCount][]string{{"go"}, {presize}, {presize, "-set", e2e.Fullest}}[a]
}

// buildEnvironment keeps the user's variables from changing what an arm is. GOFLAGS could put presize
// into the stock arm, and an empty one would let go read its own file.
func (a arm) buildEnvironment() []string {
	env := []string{"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-buildvcs=false", "PRESIZE=", "PRESIZE_HARSH="}
	if a == harshest {
		env = append(env, e2e.WithHarshMode)
	}
	return env
}

// linkerFlag leaves out DWARF, which saves time in each link.
func (a arm) linkerFlag() string {
	if a == harshest {
		return "-ldflags=-w " + e2e.HarshFlag
	}
	return "-ldflags=-w"
}

func (a arm) environment() []string {
	if a == harshest {
		return e2e.HarshEnv
	}
	return nil
}
