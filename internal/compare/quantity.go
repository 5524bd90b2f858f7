package compare

// A Quantity is one of an ArmResult's metrics.
type Quantity int

// The quantities. Those before Wall can be measured with the arms together.
const (
	CPU Quantity = iota
	Memory
	SteadyMemory
	Allocations
	Wall
	Throughput
	Latency
	TailLatency
	Quantities
)

// A quantity's key is that of its metric in JSON.
var quantityNames = [Quantities]struct{ title, key string }{
	CPU:          {"CPU time", "cpu"},
	Memory:       {"Peak memory", "memory"},
	SteadyMemory: {"Steady memory", "steady_memory"},
	Allocations:  {"Allocations", "allocations"},
	Wall:         {"Wall time", "wall"},
	Throughput:   {"Throughput", "throughput"},
	Latency:      {"Latency", "latency"},
	TailLatency:  {"p99 latency", "latency_p99"},
}

func (q Quantity) String() string { return quantityNames[q].title }

func (q Quantity) key() string { return quantityNames[q].key }

func (a *ArmResult) field(q Quantity) **Metric {
	return [Quantities]**Metric{
		CPU:          &a.CPU,
		Memory:       &a.Memory,
		SteadyMemory: &a.SteadyMemory,
		Allocations:  &a.Allocations,
		Wall:         &a.Wall,
		Throughput:   &a.Throughput,
		Latency:      &a.Latency,
		TailLatency:  &a.TailLatency,
	}[q]
}

// Metric returns one metric, or nil if it was not measured, or in too few rounds.
func (a *ArmResult) Metric(q Quantity) *Metric { return *a.field(q) }

// Samples returns what was measured in each round, however few there were.
func (a *ArmResult) Samples(q Quantity) []float64 {
	if m := a.Metric(q); m != nil {
		return m.Samples
	}
	return a.TooFew[q.key()]
}
