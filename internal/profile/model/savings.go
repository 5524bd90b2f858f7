package model

// Savings are what presize should save a program. Each is nil if the inputs can't tell, or
// if the program has that saving already.
type Savings struct {
	// CPU is the share of the CPU time that the defaults save. It is below zero where they may cost more.
	CPU *Range `json:"cpu,omitempty"`

	// These are resident bytes. They come with pack=1, trim=1 and buffers=1.
	Packing  *Range `json:"packing_bytes,omitempty"`
	Trimming *Range `json:"trimming_bytes,omitempty"`
	Buffers  *Range `json:"buffers_bytes,omitempty"`

	// PackingCost is the most that pack=1 should add to the CPU time, as a share of it.
	PackingCost float64 `json:"packing_cpu_cost,omitempty"`
}

// A Range is a prediction.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Middle returns the likeliest value.
func (r *Range) Middle() float64 { return (r.Low + r.High) / 2 }
