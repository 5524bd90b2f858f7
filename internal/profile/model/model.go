// Package model is the one model of a report: what grew where, who allocates, and where the
// memory is. A Merger sums up recordings or profiles into it, and ranks what it finds.
package model

import (
	"slices"

	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// Version is that of the JSON form of a Report. Users keep these files: fields
// may be added, but any other change needs a new version, and a migration.
const Version = 1

// The sources of a Report.
const (
	FromRecordings     = "recordings"
	FromProfiles       = "cpu profiles" // and perhaps others
	FromMemoryProfiles = "memory profiles"
)

// A Report is all that was found. Sizes are in bytes, and shares are fractions of
// the CPU time.
type Report struct {
	Version  int    `json:"version"`
	Source   string `json:"source"`
	Inputs   int    `json:"inputs"`
	CPUNanos int64  `json:"cpu_ns"`

	// Samples are those of the CPU profiles. With too few, no share can be trusted.
	Samples       int64 `json:"samples,omitempty"`
	TooFewSamples bool  `json:"too_few_samples,omitempty"`

	// Programs are the names of the inputs' executables, without their folders.
	Programs []string `json:"programs,omitempty"`

	// Share is that of the three kinds together. No time is in two of them.
	Share  float64 `json:"share"`
	Stacks Cost    `json:"stacks"`
	Slices Cost    `json:"slices"`
	Maps   Cost    `json:"maps"`

	// Collector is nil for recordings that have no collection, or are too old to say.
	Collector *Collector `json:"collector,omitempty"`

	// Each of these is nil if no input tells of it.
	Allocation *Allocation `json:"allocation,omitempty"`
	Allocated  *Allocated  `json:"allocated,omitempty"`
	Memory     *Memory     `json:"memory,omitempty"`

	Savings Savings `json:"savings,omitzero"`

	WorthFixing bool     `json:"worth_fixing"`
	Advice      []string `json:"advice"`
	Notes       []string `json:"notes,omitempty"`

	// Events whose call stack was cut, or left out, to bound a recording.
	Shortened int64 `json:"shortened,omitempty"`
	Dropped   int64 `json:"dropped,omitempty"`

	Packing  *Packing   `json:"packing,omitempty"`
	Sizing   *Sizing    `json:"sizing,omitempty"`
	Findings []*Finding `json:"findings"` // the costliest first

	Basis Basis `json:"-"`
}

// A Basis is what predictions and advice need to know of a report's inputs. A stored report
// has those already, so this is not stored.
type Basis struct {
	SizingOff    bool  // in some input
	PresizeOn    bool  // in some input, as far as that shows
	EstimatedCPU bool  // some recording had its CPU time from the scheduler
	WallNanos    int64 // that the CPU profiles cover

	// Settings are those in effect, if the program has said. Otherwise only a recording shows whether
	// packing is on, and nothing shows the other optional features.
	Settings  *settings.Settings
	PackingOn bool // in some input

	// These are parts of the CPU time that presize makes cheaper, in growth and the collector too.
	SmallObjectNanos int64
	StackWalkNanos   int64

	// These say which kinds of profile the memory is from.
	HasHeap, HasGoroutines bool

	HeapGoal    int64   // or 0, if it is not known
	MarkedHeap  int64   // what a recent collection found live, or 0
	Unprofiled  float64 // the share of all allocated bytes that is newer than the heap profile
	SavedAtOnce int64   // by packing, in the recording that the memory is from
}

// KnownSettings returns the program's settings, or the defaults if it has not said.
func (b *Basis) KnownSettings() settings.Settings {
	if b.Settings == nil {
		return settings.Defaults()
	}
	return *b.Settings
}

// Total returns the cost of one kind of growth.
func (r *Report) Total(kind string) *Cost {
	switch kind {
	case Stack:
		return &r.Stacks
	case Slice:
		return &r.Slices
	default:
		return &r.Maps
	}
}

// Costliest returns the first finding of a kind. There must be one.
func (r *Report) Costliest(kind string) *Finding {
	return r.Findings[slices.IndexFunc(r.Findings, func(f *Finding) bool { return f.Kind == kind })]
}

// A Cost is that of some growth. A CPU profile gives only its time.
type Cost struct {
	Nanos   int64   `json:"ns"`
	Share   float64 `json:"share"`
	Growths int64   `json:"growths"`
	Copied  int64   `json:"copied_bytes"`

	// These are counted apart, and are in none of the above.
	FirstAllocations int64 `json:"first_allocations,omitempty"`
	Shrinks          int64 `json:"shrinks,omitempty"`
	ShrinkNanos      int64 `json:"shrink_ns,omitempty"`
	ShrinkCopied     int64 `json:"shrink_copied_bytes,omitempty"`

	// The regrowths that slices and maps skipped, and what those would have copied.
	// Both are upper bounds: the odd one skips further than it needs to.
	Skipped     int64 `json:"skipped_growths,omitempty"`
	SkippedCopy int64 `json:"skipped_copy_bytes,omitempty"`
}

// Collector is the cost of garbage collection. A growth that had to help the collector
// has that time in both.
type Collector struct {
	Nanos int64   `json:"ns"` // without idle marking
	Share float64 `json:"share"`

	// IdleNanos is the marking that was done on otherwise idle CPUs.
	IdleNanos int64 `json:"idle_ns,omitempty"`

	// Only a recording has these. The live heap is the largest of any one process.
	Collections int64 `json:"collections,omitempty"`
	LiveHeap    int64 `json:"live_heap,omitempty"`
}

// Sizing is what presize did, in the recordings that had it on. The budget's
// figures are the largest of any one process.
type Sizing struct {
	Goroutines int64 `json:"goroutines"`
	Sized      int64 `json:"sized"`
	Budget     int64 `json:"budget"`
	Held       int64 `json:"held"`
	PeakHeld   int64 `json:"peak_held"`
}

// The kinds of Finding.
const (
	Stack = "stack"
	Slice = "slice"
	Map   = "map"
)

// A Place is a line of source.
type Place struct {
	Function string `json:"function"`
	File     string `json:"file,omitempty"`
	Line     int64  `json:"line,omitempty"`
}

// A Finding is the growth of one kind at one site.
type Finding struct {
	Kind string `json:"kind"`
	Place
	Cost

	// Caller is the nearest code outside the standard library, for a slice or map
	// that grows inside it.
	Caller *Place `json:"caller,omitempty"`

	// Sizes counts goroutines by their largest stack, and other growths by the
	// size that they reached, rounded up. The size of a map is its entries.
	Sizes   []Bucket `json:"sizes,omitempty"`
	Largest int64    `json:"largest,omitempty"`
	Unit    int64    `json:"element_size,omitempty"`

	// Learnt is the largest size that a slice or map has skipped to.
	Learnt int64 `json:"learnt,omitempty"`

	Goroutines *Goroutines `json:"goroutines,omitempty"`
}

// A Bucket is one bar of a histogram.
type Bucket struct {
	Size  int64 `json:"size"`
	Count int64 `json:"count"`
}

// Goroutines is what only a site of stack growth has.
type Goroutines struct {
	Runs       string `json:"runs,omitempty"` // the function at the bottom of Path
	Count      int64  `json:"count,omitempty"`
	Needed     int64  `json:"stack_needed,omitempty"` // by at least 1% of those that outgrow their first
	MemoryEach int64  `json:"memory_each,omitempty"`  // the mean of their largest stacks
	Sized      int64  `json:"sized,omitempty"`
	Learnt     int64  `json:"learnt,omitempty"`

	// Path is a call stack that needs that much, outermost first, with recursion folded.
	Path      []Frame `json:"deep_path,omitempty"`
	PathBytes int64   `json:"deep_path_bytes,omitempty"`

	// Crossing is the function whose call most often takes a stack to the size needed.
	Crossing string `json:"crossing_call,omitempty"`

	// LowerBound says that a profile cut off call stacks, so more may be needed.
	LowerBound bool `json:"lower_bound,omitempty"`

	candidates map[int64]candidate // by size
	crossings  map[crossing]int64
}

// A Frame is a function on a deep path, which takes Bytes for all its Repeats.
type Frame struct {
	Place
	Size    int64 `json:"size"`
	Repeats int64 `json:"repeats"`
	Bytes   int64 `json:"bytes"`
}
