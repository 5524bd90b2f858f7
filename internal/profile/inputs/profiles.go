package inputs

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/profile/cpuprofile"
	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/recording"
)

var errForeign = errors.New("not a recording or a CPU profile, nor one of the heap or of goroutines, " +
	"or it is cut off or damaged")

// An unusableError is for a profile that is whole, but has nothing for a report. Other inputs may.
type unusableError string

func (e unusableError) Error() string { return string(e) }

// isProfile reports whether some bytes could start a profile, of any kind. Its first byte must be
// the tag of a field from 1 to 15 that holds a number or has a length.
func isProfile(start []byte) bool {
	return len(start) > 0 && 1<<3 <= start[0] && start[0] < 16<<3 && (start[0]&7 == 0 || start[0]&7 == 2)
}

// isTextProfile reports whether some bytes start what pprof's routes give for ?debug, other than a heap's.
func isTextProfile(start []byte) bool {
	for _, prefix := range []string{"goroutine", "threadcreate profile:", "--- contention:", "--- mutex:"} {
		if bytes.HasPrefix(start, []byte(prefix)) {
			return true
		}
	}
	return false
}

func (r *Reader) addTotals(text []byte) error {
	totals, err := memprofile.ReadTotals(text)
	if err != nil {
		return err
	}
	return r.merger.AddTotals(totals)
}

// addProfile takes an unzipped profile of any kind.
func (r *Reader) addProfile(data []byte) error {
	// pprof's other entry points would unzip the data again, with no limit.
	raw, err := profile.ParseUncompressed(data)
	if err != nil || len(raw.SampleType) == 0 {
		return errForeign
	}
	if err := raw.CheckValid(); err != nil {
		return fmt.Errorf("the profile is damaged: %w", err)
	}
	switch kind := raw.SampleType[0].Type; {
	case len(raw.Sample) > 0 && len(raw.Function) == 0:
		return unusableError("the profile has no function names")
	case cpuprofile.Is(raw):
		return r.addCPUProfile(raw)
	case memprofile.IsHeap(raw) && raw.PeriodType.Type != "" && raw.Period == 0:
		return unusableError("the heap profiler is off: the program has set runtime.MemProfileRate to 0")
	case memprofile.IsHeap(raw):
		return r.merger.AddHeap(memprofile.ReadHeap(raw))
	case memprofile.IsGoroutines(raw):
		return r.merger.AddGoroutines(memprofile.ReadGoroutines(raw))
	case kind == "stack_growths":
		return unusableError("this is a growth profile, for go tool pprof: " +
			"give the recording, or the /debug/pprof/growth URL")
	case kind == "contentions":
		return unusableError("this is a block or mutex profile, and a report reads CPU, heap and goroutine profiles")
	default:
		const format = "this is a profile of %q, not a CPU profile, a goroutine profile or a heap profile with sizes"
		return unusableError(fmt.Sprintf(format, kind))
	}
}

func (r *Reader) addCPUProfile(raw *profile.Profile) error {
	p, err := cpuprofile.Read(raw, r.Binary)
	if err != nil {
		return err
	}
	if err := r.merger.AddProfile(p); err != nil {
		return err
	}
	if r.Lines != nil {
		for frame, nanos := range p.Lines() {
			r.Lines[model.PlaceOf(frame)] += nanos
		}
	}
	if r.Pprof != nil {
		for e := range p.Events() {
			r.Pprof.Add(&recording.Recording{Events: []recording.Event{*e}})
		}
	}
	return nil
}
