// Package lab measures Go's memory rules, with the user's own toolchain on the
// user's own machine.
//
// A workshop builds the specimen, which is the program in that folder. Each experiment
// runs one of its jobs, and turns the figures into a table, a chart and advice.
package lab

import (
	"context"
	"fmt"
	"strings"

	"github.com/presize-dev/presize/internal/render/bytesize"
	"github.com/presize-dev/presize/internal/render/chart"
)

// Version is that of the JSON form of Results. Fields may be added, but any other
// change needs a new version.
const Version = 1

// Results are those of one run of the lab.
type Results struct {
	Version     int           `json:"version"`
	Toolchain   string        `json:"toolchain"`
	Experiments []*Experiment `json:"experiments"`
}

// An Experiment is one question, answered.
type Experiment struct {
	Name     string `json:"name"`
	Question string `json:"question"`

	// Values has the results for programs, and Table, under a row of headings, for people.
	Values map[string]any `json:"values"`
	Table  [][]string     `json:"table"`
	Chart  *chart.Chart   `json:"chart"`
	Advice string         `json:"advice"`
	Notes  []string       `json:"notes,omitempty"`
}

func (e *Experiment) row(cells ...string) { e.Table = append(e.Table, cells) }

var experiments = []struct {
	name, question string
	run            func(*workshop, *Experiment) error
}{
	{"limits", "what stays on the stack, and how a stack grows", limits},
	{"cliffs", "what time.Now costs at each depth of a new goroutine", cliffs},
	{"unwind", "what returning from each depth costs, on a warm stack", unwind},
	{"append", "the cheapest way to build 1 KiB", appending},
	{"buffers", "where to keep two buffers for a read, a copy and a write", buffers},
	{"breakeven", "the size from which a pool beats allocating", breakEven},
	{"idle", "what a waiting goroutine holds with and without pack=1, and what it costs to wake", idle},
	{"alloc", "what an allocation costs with and without presize, beside the stack and a pool", allocation},
}

// Names returns those of all experiments.
func Names() (names []string) {
	for _, e := range experiments {
		names = append(names, e.name)
	}
	return names
}

// Options say how to build the experiments.
type Options struct {
	Presize  string // the executable
	GCFlags  string
	Dir      string // an empty folder to work in
	Progress func(doing string)
}

// Run runs experiments, which must be among Names.
func Run(ctx context.Context, names []string, options Options) (*Results, error) {
	w, err := newWorkshop(ctx, options)
	if err != nil {
		return nil, err
	}
	results := &Results{Version: Version, Toolchain: w.toolchain}
	if options.GCFlags != "" {
		results.Toolchain += " -gcflags=" + options.GCFlags
	}
	for i, name := range names {
		for _, known := range experiments {
			if known.name != name {
				continue
			}
			options.Progress(fmt.Sprintf("%s, %d of %d", name, i+1, len(names)))
			e := &Experiment{Name: name, Question: known.question, Values: map[string]any{}}
			if err := known.run(w, e); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			results.Experiments = append(results.Experiments, e)
		}
	}
	return results, nil
}

func sizeLabel(bytes int) string { return bytesize.Format(int64(bytes)) }

func list(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}
