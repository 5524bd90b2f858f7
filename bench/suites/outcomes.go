package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// An outcome is what became of one test in one run.
type outcome int

const (
	missing outcome = iota // It never started. This is what a run gives for a name that it lacks.
	passed
	failed
	skipped
	unfinished // The process ended while it ran.

	// Only wholePackage has these.
	finished
	crashed
	timedOut
)

func (o outcome) String() string {
	return [...]string{"missing", "passed", "failed", "skipped", "unfinished", "finished", "crashed", "timed out"}[o]
}

// wholePackage stands among the names of tests for the process that ran them.
const wholePackage = "(package)"

// A run has the outcome of each test, subtest and example, by name.
type run map[string]outcome

// count returns how many names have an outcome.
func (r run) count(wanted outcome) (n int) {
	for _, o := range r {
		if o == wanted {
			n++
		}
	}
	return n
}

// An exit is how a test binary ended.
type exit struct {
	code   int
	killed bool // for passing its timeout
}

// readLog reads what a test binary printed under -test.v=test2json.
func readLog(ctx context.Context, path string, status exit) (run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	convert := exec.CommandContext(ctx, "go", "tool", "test2json")
	convert.Stdin, convert.Stderr = file, os.Stderr
	events, err := convert.Output()
	if err != nil {
		return nil, fmt.Errorf("go tool test2json: %w", err)
	}
	return readEvents(events, status)
}

var outcomeOfAction = map[string]outcome{"run": unfinished, "pass": passed, "fail": failed, "skip": skipped}

// Some subtests are named for a value that holds a pointer, which is different in each run.
var address = regexp.MustCompile(`0x[0-9a-f]{8,}`)

func readEvents(events []byte, status exit) (run, error) {
	outcomes := run{}
	var closingLine outcome // the PASS or FAIL that package testing prints last
	late := status.killed
	for line := range bytes.Lines(events) {
		var event struct{ Action, Test, Output string }
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("reading test2json's output: %w", err)
		}
		switch o, ok := outcomeOfAction[event.Action]; {
		case ok && event.Test == "":
			closingLine = o
		case ok:
			outcomes[address.ReplaceAllString(event.Test, "ADDRESS")] = o
		case strings.HasPrefix(event.Output, "panic: test timed out after "):
			late = true
		}
	}

	// Any other end is a crash, such as that of a TestMain which finds a leak after the tests have passed.
	allPassed := closingLine == passed && status.code == 0
	someFailed := closingLine == failed && status.code == 1 && outcomes.count(failed) > 0
	switch {
	case allPassed || someFailed:
		outcomes[wholePackage] = finished
	case late:
		outcomes[wholePackage] = timedOut
	default:
		outcomes[wholePackage] = crashed
	}
	return outcomes, nil
}
