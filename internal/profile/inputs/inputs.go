// Package inputs turns the inputs of a report into the report. Data flows one way:
//
//	fetch -> recording, cpuprofile, memprofile -> growth -> predict -> advice
//	bytes    events and samples                   sums      savings    sentences
package inputs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/advice"
	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A Reader makes one report of any number of recordings, or of profiles.
type Reader struct {
	Binary   *frames.Binary            // optional
	Pprof    *recording.ProfileBuilder // if set, it is given every call stack
	Lines    map[model.Place]int64     // if set, it is given a CPU profile's time in and under each line
	Progress io.Writer

	// Skipped has an error for each input that was left out: a torn recording, a profile that
	// is of no use, a route that a server lacks, or something in a folder that is not a file.
	Skipped []error

	merger model.Merger
	stored *model.Report
}

// Read reads files, folders and URLs. A JSON report, alone, is read back as it is.
func (r *Reader) Read(inputs []string) (*model.Report, error) {
	inputs, notFiles, err := fetch.Expand(inputs)
	if err != nil {
		return nil, err
	}
	var passedOver []error
	for _, input := range inputs {
		if routes, settingsURL := fetch.Routes(input); routes != nil {
			if err := r.readServer(fetch.Name(input), routes, settingsURL); err != nil {
				return nil, err
			}
			continue
		}
		file := r.load(input)
		err := r.addLoaded(file, len(inputs) == 1)
		if err == nil {
			continue
		}
		named := fmt.Errorf("%s: %w", fetch.Name(input), err)
		_, unusable := errors.AsType[unusableError](err)
		if isFatal(err) || !unusable && !isTorn(input, file.data, err) {
			return nil, named
		}
		passedOver = append(passedOver, named)
	}
	if len(passedOver) > 0 && len(passedOver) == len(inputs) {
		return nil, passedOver[0]
	}
	r.Skipped = slices.Concat(notFiles, passedOver, r.Skipped)
	report := r.report()
	switch {
	case r.stored != nil:
	case report.Source == model.FromProfiles && report.CPUNanos == 0 && report.Memory == nil:
		return nil, fmt.Errorf("%s: the CPU profile is empty: take it while the program is busy",
			fetch.Name(inputs[0]))
	case report.Source == model.FromMemoryProfiles && r.Pprof != nil:
		return nil, errors.New("the pprof form is of growth, which only a recording or a CPU profile has")
	}
	return report, nil
}

// A loaded input is what fetch.Load returned for it.
type loaded struct {
	data   []byte
	stored int64
	err    error
}

func (r *Reader) load(input string) (l loaded) {
	l.data, l.stored, l.err = fetch.Load(input, accept, r.Progress)
	return l
}

func (r *Reader) addLoaded(l loaded, alone bool) error {
	if l.err != nil {
		return l.err
	}
	limit := memoryLimit(l.stored, int64(len(l.data)))
	return withinMemory(limit, len(l.data), func() error { return r.add(l.data, alone) })
}

// accept refuses a foreign file by its first bytes.
func accept(start []byte) error {
	switch {
	case isTextProfile(start):
		return unusableError("this is a profile in text, and a report reads the binary form: take it without ?debug")
	case recording.Is(start) || isJSON(start) || memprofile.IsTotals(start) || isProfile(start):
		return nil
	}
	return errForeign
}

// isTorn reports whether an input's error may be the work of a crash while it was
// being recorded. A later version, or the wrong binary, is not.
func isTorn(input string, data []byte, err error) bool {
	if _, damaged := errors.AsType[recording.Error](err); damaged {
		return true
	}
	return strings.HasSuffix(input, layout.Suffix) && !recording.Is(data)
}

func (r *Reader) report() *model.Report {
	if r.stored != nil {
		return r.stored
	}
	report := r.merger.Report()
	report.Savings = advice.Savings(report)
	advice.Write(report)
	return report
}

func (r *Reader) add(data []byte, alone bool) (err error) {
	switch {
	case recording.Is(data):
		return r.addRecording(data)
	case memprofile.IsTotals(data):
		return r.addTotals(data)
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
