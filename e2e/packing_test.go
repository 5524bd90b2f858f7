package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

var packingBehaviours = behaviourSet{
	"sleepers take little, and no more than stock as they wake": func(p pair) {
		stock, sized := runBoth(p, scenario.Sleep)
		p.about("bytes awake", sized.Awake, stock.Awake)
		p.between("bytes asleep", sized.Asleep, 0, stock.Asleep/5)
		p.between("peak", sized.Peak, 0, stock.Peak*102/100)
	},
	"a sleeper regrows in one move": func(p pair) {
		stock, sized := runBoth(p, scenario.SleepAndDive)
		// It doubles to 64 KiB, from 2 or 4.
		p.between("stock's most moves", stock.MostMoves, 4, 5)
		p.between("most moves", sized.MostMoves, 0, 1)
	},
	"one that keeps waking is left alone until it sleeps for longer": func(p pair) {
		stock, sized := runBoth(p, scenario.ShortSleeps)
		p.between("bytes in the first sleep", sized.First, 0, kib)
		p.about("bytes in the second", sized.Second, stock.Second)
		p.between("bytes in a long one", sized.Long, 0, kib)
	},
	"tracebacks, profiles and the deadlock report show sleepers": func(p pair) {
		r := runSized(p, scenario.Inspect)
		p.between("bytes each", r.BytesEach, 0, 3*kib/2)
		p.equal("sleepers in a traceback", r.InTraceback, 500)
		p.equal("entries in a profile", r.InProfile, 1)
		out, _ := Command(nil, command(p, p.sized, scenario.Deadlock)...).CombinedOutput()
		if shown := strings.Count(string(out), scenario.SleeperInTraceback); shown != 500 {
			p.Errorf("the deadlock report shows %d of 500 sleepers:\n%.2000s", shown, out)
		}
	},
	"a report says what packing saved or would save": func(p pair) {
		for settings, on := range map[string]bool{"pack=1": true, "off": false} {
			dir := p.TempDir()
			runSized(p, scenario.Inspect, "PRESIZE="+settings+",record="+dir)
			r := reportOn(p.T, dir).Packing
			if r == nil || r.On != on {
				p.Fatalf("with %s, the report has %+v", settings, r)
			}
			site := r.Sites[0]
			each := site.Saved / site.Goroutines
			isStart := strings.HasSuffix(site.Function, "scenario.(*sleepers).start")
			if !isStart || site.Goroutines != 500 || each < kib || each > 4*kib {
				p.Errorf("with %s, the first site is %+v", settings, site)
			}
		}
	},
	"a trace shows each move": func(p pair) {
		out := Output(p, []string{"PRESIZE=trace=1"}, command(p, p.sized, scenario.SleepAndDive)...)
		for _, move := range []string{`pack \d KiB -> \d+ B`, `unpack \d+ B -> \d KiB`} {
			line := regexp.MustCompile(`(?m)^presize: goroutine \d+ ` + move + `, \d+ bytes in use, in \S+\.sleeper$`)
			if got := len(line.FindAllString(out, -1)); got != 100 {
				p.Errorf("%d lines match %s, want 100", got, line)
			}
		}
	},
}

func init() {
	for _, setting := range []string{"PRESIZE=pack=0", "PRESIZE=off", "GODEBUG=gcshrinkstackoff=1"} {
		packingBehaviours["nothing is packed with "+setting] = func(p pair) {
			p.between("bytes each", runSized(p, scenario.Inspect, setting).BytesEach, 2*kib, 16*kib)
		}
	}
}

func TestPacking(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			fullest.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain}).check(packingBehaviours)
		})
	}
}

func TestSparseStacksDoNotPileUp(t *testing.T) {
	p := fullest.buildPair(t, scenarios, []string{"GOFLAGS=-ldflags=" + packEagerly})
	stock, sized := runBoth(p, scenario.Churn)
	p.between("bytes each", sized.BytesEach, 0, stock.BytesEach/4)
	p.between("bytes left", sized.BytesLeft, 0, stock.BytesLeft+cacheNoise)
}
