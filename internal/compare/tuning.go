package compare

// Tuning is the outcome of a search for settings, which package tune adds to its last Result.
type Tuning struct {
	Tried []string `json:"tried,omitempty"`

	// Untried says what tuning had to leave out, if anything, and why.
	Untried string `json:"untried,omitempty"`

	// Choices has at least one. If nothing can be advised, that says why.
	Choices []Choice `json:"choices"`
	Points  []Point  `json:"points,omitempty"`
}

// A Choice is what to use, if so much memory can be spared.
type Choice struct {
	Memory string `json:"memory,omitempty"` // StocksMemory, MoreMemory or GivenMemory
	Advice string `json:"advice"`

	// The rest is empty if there is nothing to advise.
	Arm       string `json:"arm,omitempty"`
	BestStock string `json:"best_stock_arm,omitempty"` // the best that stock Go can do in that memory
	Command   string `json:"command,omitempty"`        // builds the program
	Env       Env    `json:"env,omitempty"`            // to run it with, the user's own included
}

// Lines returns what to paste into a shell.
func (c Choice) Lines() (lines []string) {
	if c.Command != "" {
		lines = append(lines, c.Command)
	}
	if len(c.Env) > 0 {
		lines = append(lines, "export "+c.Env.String())
	}
	return lines
}

// How much memory a Choice may take.
const (
	StocksMemory = "stock"
	MoreMemory   = "more"
	GivenMemory  = "given"
)

// A Point is what one arm that was tried costs, as ratios to stock.
type Point struct {
	Arm      string  `json:"arm"`
	Build    string  `json:"build"`
	Settings string  `json:"settings,omitempty"`
	Env      Env     `json:"env,omitempty"`
	CPU      float64 `json:"cpu"`
	Memory   float64 `json:"memory"` // at its peak

	// Confirmed says that the figures are from the last rounds, and not from the screening.
	Confirmed bool `json:"confirmed"`
}

// NoAdvice returns the choices of a tuning that has only a reason to give.
func NoAdvice(why string) []Choice {
	return []Choice{{Advice: "No setting can be advised, since " + why}}
}
