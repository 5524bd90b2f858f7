package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// ErrNotAResult is the error for a file that is something else than a comparison.
var ErrNotAResult = errors.New("not a result of presize compare")

// Read reads back a result that any release wrote as JSON, in today's form.
func Read(data []byte) (*Result, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // some editors add it
	r := new(Result)
	// Unmarshal goes on past a value of the wrong type, so it still finds what the file is.
	switch err := json.Unmarshal(data, r); {
	case r.Version < 1 || r.CPUMethod == "":
		return nil, ErrNotAResult
	case r.Version > Version:
		return nil, fmt.Errorf("the result is of version %d, and this presize reads up to %d: update presize",
			r.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("the JSON is damaged: %w", err)
	}
	for _, c := range slices.Concat([]Comparison{r.Comparison}, r.Benchmarks, r.Sweep) {
		if len(c.Arms) <= presizeArm || len(c.Arms) != len(r.Arms) {
			return nil, errors.New("the JSON is damaged: an arm is missing")
		}
		for i := range c.Arms {
			c.Arms[i].fillOutcomes()
		}
	}
	if r.Tuning != nil && len(r.Tuning.Choices) == 0 {
		// Version 1 has the words of a choice in the tuning itself.
		var old struct{ Tuning Choice }
		if err := json.Unmarshal(data, &old); err != nil {
			return nil, fmt.Errorf("the JSON is damaged: %w", err)
		}
		r.Tuning.Choices = []Choice{old.Tuning}
	}
	r.Version = Version
	return r, nil
}

// fillOutcomes is for version 1, which may have only a verdict. That came from the same interval.
func (a *ArmResult) fillOutcomes() {
	for q := range Quantities {
		if m := a.Metric(q); m != nil && m.Outcome == "" {
			m.Outcome = outcomeOf(m.Low, m.High)
		}
	}
	if a.LikeForLike != nil {
		a.LikeForLike.fillOutcomes()
	}
}
