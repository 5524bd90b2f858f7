// Package gather turns the inputs of a report into the report. Data flows one way:
//
//	fetch -> recording or cpuprofile -> growth -> advice
//	bytes    events                     sums      sentences
package gather

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/presize-dev/presize/internal/advice"
	"github.com/presize-dev/presize/internal/cpuprofile"
	"github.com/presize-dev/presize/internal/fetch"
	"github.com/presize-dev/presize/internal/frames"
	"github.com/presize-dev/presize/internal/growth"
	"github.com/presize-dev/presize/internal/recording"
	"github.com/presize-dev/presize/internal/recording/layout"
)

// A Reader makes one report of any number of recordings, or of CPU profiles.
type Reader struct {
	Binary   *frames.Binary            // optional
	Pprof    *recording.ProfileBuilder // if set, it is given every call stack
	Lines    map[growth.Place]int64    // if set, it is given a CPU profile's time in and under each line
	Progress io.Writer

	// Skipped has an error for each recording that was torn, and left out.
	Skipped []error

	merger growth.Merger
	stored *growth.Report
}

// Read reads files, folders and URLs. A JSON report, alone, is read back as it is.
func (r *Reader) Read(inputs []string) (*growth.Report, error) {
	inputs, err := fetch.Expand(inputs)
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		data, stored, err := fetch.Load(input, accept, r.Progress)
		if err == nil {
			limit := memoryLimit(stored, int64(len(data)))
			err = withinMemory(limit, len(data), func() error { return r.add(data, len(inputs) == 1) })
		}
		if err == nil {
			continue
		}
		named := fmt.Errorf("%s: %w", input, err)
		if errors.Is(err, errSwells) || !isTorn(input, data, err) {
			return nil, named
		}
		r.Skipped = append(r.Skipped, named)
	}
	if len(r.Skipped) > 0 && len(r.Skipped) == len(inputs) {
		return nil, r.Skipped[0]
	}
	return r.report(), nil
}

// accept refuses a foreign file by its first bytes.
func accept(start []byte) error {
	if recording.Is(start) || isJSON(start) || cpuprofile.Is(start) {
		return nil
	}
	return cpuprofile.ErrForeign
}

// isTorn reports whether an input's error may be the work of a crash while it was
// being recorded. A later version, or the wrong binary, is not.
func isTorn(input string, data []byte, err error) bool {
	if _, damaged := errors.AsType[recording.Error](err); damaged {
		return true
	}
	return strings.HasSuffix(input, layout.Suffix) && !recording.Is(data) && !errors.Is(err, growth.ErrMixed)
}

func (r *Reader) report() *growth.Report {
	if r.stored != nil {
		return r.stored
	}
	report := r.merger.Report()
	advice.Write(report)
	return report
}

func (r *Reader) add(data []byte, alone bool) (err error) {
	switch {
	case recording.Is(data):
		return r.addRecording(data)
	case !isJSON(data):
		return r.addProfile(data)
	case !alone || r.Pprof != nil:
		return errors.New("a JSON report can only be shown again, alone: " +
			"give the recordings to merge them, or for pprof")
	}
	r.stored, err = parseStored(data)
	return err
}

func (r *Reader) addRecording(data []byte) error {
	rec, err := recording.Decode(data)
	if err != nil {
		return err
	}
	if err := checkBinary(rec, r.Binary); err != nil {
		return err
	}
	rec.DropScrapes()
	if err := r.merger.AddRecording(rec); err != nil {
		return err
	}
	if r.Pprof != nil {
		r.Pprof.Add(rec)
	}
	return nil
}

func (r *Reader) addProfile(data []byte) error {
	p, err := cpuprofile.Parse(data, r.Binary)
	if err != nil {
		return err
	}
	if err := r.merger.AddProfile(p); err != nil {
		return err
	}
	if r.Lines != nil {
		for frame, nanos := range p.Lines() {
			r.Lines[growth.PlaceOf(frame)] += nanos
		}
	}
	if r.Pprof != nil {
		for e := range p.Events() {
			r.Pprof.Add(&recording.Recording{Events: []recording.Event{*e}})
		}
	}
	return nil
}

// checkBinary is all that a recording needs a binary for, since it has its own frame sizes.
func checkBinary(rec *recording.Recording, binary *frames.Binary) error {
	if binary == nil {
		return nil
	}
	for _, e := range rec.Events {
		for _, frame := range e.Stack {
			if frame.Inlined || !strings.HasSuffix(frame.File, ".go") {
				continue
			}
			if f, ok := binary.Functions[frame.Function]; !ok || f.Size != frame.Size {
				return binary.Mismatch(frame.Function + " is not the same in it")
			}
		}
	}
	return nil
}
