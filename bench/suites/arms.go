package main

import "github.com/presize-dev/presize/internal/e2e"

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

// linkerFlag is all that tells the builds of the two patched arms apart, so they share
// their compiled packages. Leaving out DWARF saves time in each link.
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
