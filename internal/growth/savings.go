package growth

// Savings are what presize should save a program that runs on stock Go. Each is nil if
// the inputs can't tell.
type Savings struct {
	// CPU is the share of the CPU time that the defaults save. It is below zero where they may cost more.
	CPU *Range `json:"cpu,omitempty"`

	// These are resident bytes. The first two come by default, and the last with buffers=1.
	Packing  *Range `json:"packing_bytes,omitempty"`
	Trimming *Range `json:"trimming_bytes,omitempty"`
	Buffers  *Range `json:"buffers_bytes,omitempty"`
}

// A Range is a prediction.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Middle returns the likeliest value.
func (r *Range) Middle() float64 { return (r.Low + r.High) / 2 }
