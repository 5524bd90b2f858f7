package trim

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const mib = 1 << 20

// trimsOf returns the seconds at which a load is trimmed in an hour. The policy is looked at only
// when sysmon would be awake: when the load is active, and when it is due. A trim gives back
// half of the most that is retained, and activity faults that in again.
func trimsOf(most uint64, load func(at int64) (bytes uint64)) (seconds []int64) {
	var p policy
	activity, retained := uint64(0), most
	for at := range int64(3600) {
		now, bytes := (at+1000)*second, load(at)
		activity, retained = activity+bytes, min(retained+bytes, most)
		if due := p.due(retained); (bytes != 0 || due != 0 && now >= due) && p.observe(now, activity, retained) {
			seconds = append(seconds, at)
			retained = most / 2
			p.leftByTrim = retained
		}
	}
	return seconds
}

// bursts is a load with one at each of some seconds, and a steady rate beside.
func bursts(rate uint64, seconds ...int64) func(int64) uint64 {
	return func(at int64) uint64 {
		if slices.Contains(seconds, at) {
			return 100 * mib
		}
		return rate
	}
}

func every(period, until int64) (seconds []int64) {
	for at := int64(0); at < until; at += period {
		seconds = append(seconds, at)
	}
	return seconds
}

func TestWhenALoadIsTrimmed(t *testing.T) {
	for _, c := range []struct {
		name string
		load func(int64) uint64
		want []int64
	}{
		{"nothing", bursts(0), nil},
		{"one burst", bursts(0, 5), []int64{25}},
		{"one burst among pings", bursts(20<<10, 5), []int64{25}},
		{"one that tails off", func(at int64) uint64 {
			return map[int64]uint64{5: 100 * mib, 6: 3 * mib, 20: 2 * mib}[at]
		}, []int64{25}},
		{"a steady load after it", bursts(mib, 5), nil},
		{"a slow, steady load", bursts(100 << 10), nil},
		{"a burst every 15 s", bursts(0, every(15, 3600)...), nil},
		{"one every minute", bursts(0, every(60, 3600)...), []int64{20}},
		{"the same, until it ends", bursts(0, every(60, 301)...), []int64{20, 420}},
		{"one every 130 s", bursts(0, every(130, 3600)...), []int64{20}},
		{"one every 9 minutes", bursts(0, every(540, 3600)...), []int64{20}},
		{"one every 20 minutes", bursts(0, every(1200, 3600)...), []int64{20, 1220, 2420}},
	} {
		if got := trimsOf(128*mib, c.load); !slices.Equal(got, c.want) {
			t.Errorf("%s is trimmed at %v, want %v", c.name, got, c.want)
		}
	}
}

func TestASmallHeapIsLeftAlone(t *testing.T) {
	if got := trimsOf(5*mib, bursts(0, 5)); got != nil {
		t.Errorf("it is trimmed at %v", got)
	}
}

func TestEachTrimInVainDoublesThePatience(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var seconds []int64
		for at, longest := int64(0), 1+random.Int64N(600); at < 3600; at += 1 + random.Int64N(longest) {
			seconds = append(seconds, at)
		}
		// No more than five doublings take the first 20 s past the longest pause.
		if trims := trimsOf(128*mib, bursts(0, seconds...)); len(trims) > 6 {
			t.Fatalf("with seed %d, it is trimmed at %v", seed, trims)
		}
	}
}
