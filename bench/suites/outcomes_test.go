package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadLog(t *testing.T) {
	// Package testing starts each line of its own with a control character, for which > stands here.
	const passes = ">=== RUN   TestA\n>--- PASS: TestA (0.00s)\n>=== NAME\n"
	const starts = ">=== RUN   TestB\n"
	for _, c := range []struct {
		name, log string
		status    exit
		want      run
	}{
		{"pass", passes + ">PASS\n", exit{}, run{"TestA": passed, wholePackage: finished}},
		{
			"subtests",
			starts + ">=== RUN   TestB/x\n>--- SKIP: TestB/x (0.00s)\n>--- FAIL: TestB (0.00s)\n>FAIL\n",
			exit{code: 1},
			run{"TestB": failed, "TestB/x": skipped, wholePackage: finished},
		},
		{
			"output that looks like a result",
			starts + "--- FAIL: TestC (0.00s)\nno end of line>--- PASS: TestB (0.00s)\n>PASS\n",
			exit{},
			run{"TestB": passed, wholePackage: finished},
		},
		{
			"address in a name",
			">=== RUN   TestA/0x7f{0x349897415980}\n>--- PASS: TestA/0x7f{0x349897415980} (0.00s)\n>PASS\n",
			exit{},
			run{"TestA/0x7f{ADDRESS}": passed, wholePackage: finished},
		},
		{
			"fatal error",
			passes + starts + "fatal error: found bad pointer in Go heap\n",
			exit{code: 2},
			run{"TestA": passed, "TestB": unfinished, wholePackage: crashed},
		},
		{
			"panic",
			starts + ">--- FAIL: TestB (0.00s)\npanic: no\n",
			exit{code: 2},
			run{"TestB": unfinished, wholePackage: crashed},
		},
		{"failure in TestMain", passes + ">PASS\nleak\n", exit{code: 1}, run{"TestA": passed, wholePackage: crashed}},
		{"early exit", passes, exit{}, run{"TestA": passed, wholePackage: crashed}},
		{
			"timeout",
			starts + "panic: test timed out after 1s\n",
			exit{code: 2},
			run{"TestB": unfinished, wholePackage: timedOut},
		},
		{"stuck runtime", starts, exit{code: -1, killed: true}, run{"TestB": unfinished, wholePackage: timedOut}},
	} {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(c.log, ">", "\x16")), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := readLog(t.Context(), path, c.status); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v and %v, want %v", c.name, got, err, c.want)
		}
	}
}
