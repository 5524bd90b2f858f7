// Package compare runs builds of one program against each other, and says what
// differs.
//
// On a shared machine, a program's time varies by tens of percent from run to run.
// Programs that run at the same moment on the same CPUs meet the same noise, and
// the ratio of their CPU times holds to about a percent. Wall time means nothing
// under such crowding, so that is measured in turn. Servers run together only in pairs.
//
// These words are used throughout:
//
//   - An arm is one binary with its settings and variables.
//   - A step is a fixed piece of work: the program, the load, or one benchmark.
//   - A reading is what was measured of one arm on one step.
//   - A round takes a reading of every arm. Ratios are taken within a round, never across.
//   - A phase is all the rounds of one method: together, or in turn.
package compare

import "slices"

// Version is that of the JSON form of a Result. Users keep these files: fields may
// be added, but any other change needs a new version.
const Version = 2

// The first arms of every comparison.
const (
	Stock   = "stock"
	Control = "control" // stock's binary again
	Presize = "presize"
)

// Their places, in a Setup and in a Comparison.
const (
	stockArm = iota
	controlArm
	presizeArm
)

// The methods of running arms.
const (
	Together = "together"
	InTurn   = "in turn"
)

// A Result is all that was measured.
type Result struct {
	Version    int     `json:"version"`
	Confidence float64 `json:"confidence"`
	CPUs       int     `json:"cpus"`
	Confined   bool    `json:"confined"`   // to the same CPUs
	CPUMethod  string  `json:"cpu_method"` // wall time is always measured in turn

	// Partial is set if the comparison stopped early. All else is then of the rounds that finished.
	Partial *Partial `json:"partial,omitempty"`

	// Inherited are the collector's variables that every arm had, unless it set its own.
	Inherited Env `json:"inherited_env,omitempty"`

	// PerRequest says that CPU time is that of one request, and not of a whole run.
	PerRequest bool `json:"per_request,omitempty"`

	// Collections are those that stock Go made at its heap's full size. They are counted only
	// where an arm has a GOGC or a GOMEMLIMIT.
	Collections *int `json:"collections,omitempty"`

	// Comparison is of all the work. Benchmarks has each alone, if there are
	// several, and Sweep has each value of the load parameter.
	Comparison
	Benchmarks []Comparison `json:"benchmarks,omitempty"`
	Sweep      []Comparison `json:"sweep,omitempty"`

	Reliable       bool     `json:"reliable"`
	Conclusion     string   `json:"conclusion"`
	EnvConclusions []string `json:"env_conclusions,omitempty"` // one for each Env that both builds had
	Recommendation string   `json:"recommendation,omitempty"`
	Warnings       []string `json:"warnings,omitempty"`

	Tuning *Tuning `json:"tuning,omitempty"`
}

// A Comparison is every arm on one piece of work.
type Comparison struct {
	Name string      `json:"name,omitempty"`
	Arms []ArmResult `json:"arms"`
}

// Stock returns the arm that all ratios are to.
func (c Comparison) Stock() *ArmResult { return &c.Arms[stockArm] }

// Control returns the arm that runs stock's binary again.
func (c Comparison) Control() *ArmResult { return &c.Arms[controlArm] }

// Presize returns the arm that was built with presize.
func (c Comparison) Presize() *ArmResult { return &c.Arms[presizeArm] }

// Arm returns the arm of a name, which must be there.
func (c Comparison) Arm(name string) *ArmResult {
	return &c.Arms[slices.IndexFunc(c.Arms, func(a ArmResult) bool { return a.Name == name })]
}

// Others returns every arm but stock.
func (c Comparison) Others() []ArmResult { return c.Arms[controlArm:] }

// An ArmResult has a metric for each thing that could be measured.
type ArmResult struct {
	Name  string `json:"name"`
	Build string `json:"build,omitempty"` // Stock for stock's binary, or else Presize
	Env   Env    `json:"env,omitempty"`

	CPU          *Metric `json:"cpu"`                     // seconds
	Memory       *Metric `json:"memory,omitempty"`        // peak resident bytes
	SteadyMemory *Metric `json:"steady_memory,omitempty"` // a server's resident bytes, late in the load
	Allocations  *Metric `json:"allocations,omitempty"`   // per operation
	Wall         *Metric `json:"wall,omitempty"`          // seconds
	Throughput   *Metric `json:"throughput,omitempty"`    // operations a second
	Latency      *Metric `json:"latency,omitempty"`       // seconds, on average
	TailLatency  *Metric `json:"latency_p99,omitempty"`   // seconds

	// MemoryIs says why the memory is not just what a long run would measure.
	MemoryIs string `json:"memory_is,omitempty"`

	// LikeForLike has this arm's ratios to stock with the same Env, and that arm's name.
	LikeForLike *ArmResult `json:"like_for_like,omitempty"`

	// TooFew has the samples of each quantity that has too few for a metric, by its key in JSON.
	TooFew map[string][]float64 `json:"too_few_samples,omitempty"`

	binary string // since tuning has two builds by presize
}

// The values of MemoryIs.
const (
	Projected = "projected" // from the heap's goal, which the run did not reach
	Unbounded = "unbounded" // the heap has no goal
)

// A Metric is a ratio to stock, with its confidence interval.
type Metric struct {
	Ratio   float64   `json:"ratio"`
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
	Outcome string    `json:"outcome"`
	Median  float64   `json:"median"`
	Samples []float64 `json:"samples"` // one for each round

	// RoundsNeeded is about how many in all would settle an inconclusive outcome.
	RoundsNeeded int `json:"rounds_needed,omitempty"`
}
