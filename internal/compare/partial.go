package compare

import (
	"context"
	"errors"
)

// Partial says why a comparison stopped before its end.
type Partial struct {
	Reason string `json:"reason"`
	Cause  string `json:"cause"` // in words
}

// The reasons for a Partial.
const (
	Failed      = "failure"
	Interrupted = "interrupt"
	OutOfTime   = "time limit"
)

// PartialFor tells why rounds ended with an error. Once the context is done, an arm's error
// only says which arm was running at that moment.
func PartialFor(ctx context.Context, err error) *Partial {
	switch {
	case ctx.Err() == nil:
		return &Partial{Reason: Failed, Cause: err.Error()}
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &Partial{Reason: OutOfTime, Cause: context.Cause(ctx).Error()}
	default:
		return &Partial{Reason: Interrupted, Cause: context.Cause(ctx).Error()}
	}
}

// Rated reports whether there were rounds enough for ratios. Only a partial result can have fewer.
func (c Comparison) Rated() bool {
	for _, arm := range c.Arms {
		if arm.CPU == nil {
			return false
		}
	}
	return true
}
