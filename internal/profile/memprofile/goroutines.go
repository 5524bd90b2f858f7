package memprofile

import (
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/rt/recording"
)

// Goroutines is a goroutine profile.
type Goroutines struct {
	Count   int64
	Waiters []Waiters
}

// Waiters are the goroutines that wait at one call stack.
type Waiters struct {
	Stack []recording.Frame
	Count int64
	On    string // what they wait for, in words
}

// Network is what most waiters in a server are On. Go polls pipes in the same way.
const Network = "the network"

// waits has a function that shows each kind of wait that presize can pack.
var waits = []struct{ function, on string }{
	{"internal/poll.runtime_pollWait", Network},
	{"runtime.chanrecv", "a channel"},
	{"runtime.chansend", "a channel"},
	{"runtime.selectgo", "a select"},
	{"runtime.block", "a select"},
	{"time.Sleep", "time.Sleep"},
	{"runtime.semacquire1", "a lock or a WaitGroup"},
	{"sync.runtime_notifyListWait", "a Cond"},
}

// IsGoroutines reports whether a profile is one for ReadGoroutines.
func IsGoroutines(raw *profile.Profile) bool { return valueAt(raw, "goroutine") >= 0 }

// ReadGoroutines takes a valid profile for which IsGoroutines is true.
func ReadGoroutines(raw *profile.Profile) *Goroutines {
	g, countAt := new(Goroutines), valueAt(raw, "goroutine")
	for _, s := range raw.Sample {
		w := Waiters{Stack: stackOf(s), Count: value(s, countAt)}
		g.Count += w.Count
		w.On = waitOf(w.Stack)
		if w.On != "" && w.Count > 0 && !slices.ContainsFunc(w.Stack, isProfiler) {
			g.Waiters = append(g.Waiters, w)
		}
	}
	return g
}

func waitOf(stack []recording.Frame) string {
	if len(stack) == 0 || stack[0].Function != "runtime.gopark" {
		return ""
	}
	for _, frame := range stack {
		for _, wait := range waits {
			if frame.Function == wait.function {
				return wait.on
			}
		}
	}
	return ""
}

// Calls reports whether some function on the waiters' call stack starts with a prefix.
func (w *Waiters) Calls(prefix string) bool {
	return slices.ContainsFunc(w.Stack, func(f recording.Frame) bool { return strings.HasPrefix(f.Function, prefix) })
}
