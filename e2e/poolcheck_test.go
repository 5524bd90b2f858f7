//go:build linux || darwin

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	poolsProgram = "testdata/pools.go"
	useAfterPut  = "presize: use after Put"
	raceReport   = "WARNING: DATA RACE"
	needsRace    = "poolcheck=1 needs a build with -race"
)

// A poolUser is testdata/pools.go, built with -race and poolcheck=1.
type poolUser struct {
	*testing.T
	binary string
}

func (p poolUser) run(use, settings string) (output string, failed bool) {
	out, err := Command([]string{"PRESIZE=" + settings, "GORACE=atexit_sleep_ms=0"}, p.binary, use).CombinedOutput()
	return string(out), err != nil
}

func (p poolUser) isReported(use, settings string) {
	p.Helper()
	out, failed := p.run(use, settings)
	if !failed || strings.Count(out, useAfterPut) != 1 || strings.Count(out, raceReport) != 1 {
		p.Fatalf("with %q, %s should fail with one explained report, and printed:\n%s", settings, use, out)
	}
	// The detector prints the use, an empty line, the Put, and an empty line.
	stacks := strings.SplitN(out, "\n\n", 3)
	if !strings.Contains(stacks[0], "main."+use) {
		p.Errorf("the first stack is not the use in %s:\n%s", use, out)
	}
	if !strings.Contains(stacks[1], "sync.(*Pool).Put()") || !strings.Contains(stacks[1], "main."+use+"()") {
		p.Errorf("the second stack is not the Put in %s:\n%s", use, out)
	}
}

func (p poolUser) isGuessed(use, line, putter string) {
	p.Helper()
	out, failed := p.run(use, "")
	for _, want := range []string{"this report is a guess", "\t" + line + "\n", "\tpoolexempt=" + putter + "\n"} {
		if !failed || strings.Count(out, want) != 1 {
			p.Errorf("%s should fail with %q once, and printed:\n%s", use, want, out)
		}
	}
	p.passes(use, "poolexempt="+putter)
	Output(p.T, []string{"CLEARED=1", "GORACE=atexit_sleep_ms=0"}, p.binary, use)
}

func (p poolUser) passes(use, settings string) {
	p.Helper()
	if out, failed := p.run(use, settings); failed || out != "" {
		p.Errorf("with %q, %s should pass in silence, and printed:\n%s", settings, use, out)
	}
}

var poolcheckBehaviours = map[string]func(poolUser){
	"a use after Put is reported": func(p poolUser) {
		for use := range strings.FieldsSeq("read write twice slice view writer onlyField emptyField table later") {
			p.isReported(use, "")
		}
	},
	"the kinds that vet leaves to it are reported": func(p poolUser) {
		const uses = "behindInterface closedTwice decodedLate deferredLate collected keptByCallee"
		for use := range strings.FieldsSeq(uses) {
			if out, failed := p.run(use, ""); !failed || !strings.Contains(out, useAfterPut) {
				p.Errorf("%s printed:\n%s", use, out)
			}
		}
	},
	"correct code passes": func(p poolUser) {
		for use := range strings.FieldsSeq("reuse staleFields readToItsEnd waited noBytes reader shards") {
			p.passes(use, "")
		}
	},
	"a guess says so, and both of its remedies work": func(p poolUser) {
		p.isGuessed("consumed", "v.data = nil", "main.consumed")
		p.isGuessed("appender", "v.data = nil", "main.appender.func1")
		p.isGuessed("sorter", "v.numbers = nil", "main.spool.sort")
		p.isGuessed("nested", "v.inner.body = nil", "main.nested")
		p.isGuessed("madeByReflect", "v.Data = nil", "main.madeByReflect")
	},
	"what is certain is not called a guess": func(p poolUser) {
		for use := range strings.FieldsSeq("read twice slice view writer future") {
			if out, failed := p.run(use, ""); !failed || strings.Contains(out, "guess") {
				p.Errorf("%s printed:\n%s", use, out)
			}
		}
	},
	"an ordinary race is not called a use after Put": func(p poolUser) {
		if out, _ := p.run("race", ""); !strings.Contains(out, raceReport) || strings.Contains(out, useAfterPut) {
			p.Errorf("it printed:\n%s", out)
		}
	},
	"the same build finds appends that race only under shake": func(p poolUser) {
		p.passes("sharedTail", "poolcheck=0")
		if out, _ := p.run("sharedTail", "poolcheck=0,shake=1,seed=1"); !strings.Contains(out, raceReport) {
			p.Errorf("it printed:\n%s", out)
		}
	},
	"it can be turned off": func(p poolUser) {
		p.passes("read", "poolcheck=0")
		if out, failed := p.run("read", "off"); failed || !strings.Contains(out, "no pool is checked") {
			p.Errorf("off should give a warning and nothing else, and printed:\n%s", out)
		}
	},
	"a package or a function can be exempt": func(p poolUser) {
		for _, names := range []string{"main", "main.wrapped", "main.(*message).release", "fmt : Main.message"} {
			p.passes("wrapped", "poolexempt="+names)
		}
		// main.main calls wrapped, which is no wrapper of Put.
		for _, names := range []string{"mai", "main.read", "main.wrap", "main.main", "sync"} {
			p.isReported("wrapped", "poolexempt="+names)
		}
	},
}

func TestPoolcheck(t *testing.T) {
	if testing.Short() || !Has("gcc") {
		t.Skip("builds with the race detector")
	}
	for _, toolchain := range toolchainsIfWhole() {
		t.Run(toolchain, func(t *testing.T) {
			env := []string{"GOTOOLCHAIN=" + toolchain}
			binary := filepath.Join(t.TempDir(), "pools")
			checking := variant{Fullest + ",poolcheck=1", true}
			checking.run(t, env, "build", "-race", "-o", binary, poolsProgram)
			for name, check := range poolcheckBehaviours {
				t.Run(name, func(t *testing.T) { check(poolUser{t, binary}) })
			}
			packages := []string{"fmt"}
			if *whole {
				packages = append(packages, "log/slog", "encoding/json", "regexp", "net/http")
			}
			checking.run(t, env, append([]string{"test", "-race", "-short", "-vet=off"}, packages...)...)
		})
	}
}

func TestPoolcheckNeverPassesWithoutTheDetector(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "pools")
	for _, build := range [][]string{
		{Presize(), "-set", "poolcheck=1", "build"},
		{Presize(), "-set", "poolcheck=1", "build", "-race=false"},
		{"go", "build", "-toolexec='" + Presize() + "' -set poolcheck=1 toolexec"},
	} {
		out, err := Command(nil, append(build, "-o", binary, poolsProgram)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), needsRace) {
			t.Errorf("%v: %v\n%s", build, err, out)
		}
	}

	Output(t, nil, Presize(), "-set", "poolcheck=0", "build", "-o", binary, poolsProgram)
	for _, argv := range [][]string{{binary, "read"}, {Presize(), "test", "-vet=off", "unicode/utf16"}} {
		if out := Output(t, []string{"PRESIZE=poolcheck=1"}, argv...); strings.Count(out, needsRace) != 1 {
			t.Errorf("%v should warn once, and printed:\n%s", argv, out)
		}
	}
	for symbol := range strings.Lines(Output(t, nil, "go", "tool", "nm", binary)) {
		if strings.Contains(symbol, "presizePoolcheck") || strings.Contains(symbol, "Retire") {
			t.Errorf("a build without -race has %s", symbol)
		}
	}
}
