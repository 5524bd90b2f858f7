// Package predict works out what presize should save a program, from a report on it.
//
// Each prediction is a range, since a profile shows what some work costs, and not how much of
// that presize will spare. bench checks the ranges against what is then measured.
package predict

import "github.com/presize-dev/presize/internal/growth"

// Savings predicts nothing for what a program is known to have on already.
func Savings(r *growth.Report) (s growth.Savings) {
	if !r.Basis.PresizeOn {
		s.CPU = cpu(r)
	}
	if !r.Basis.PackingOn {
		s.Packing, s.PackingCost = packing(r), packingCost(r)
	}
	has := r.Basis.KnownSettings()
	if !has.Trim {
		s.Trimming = trimming(r)
	}
	if !has.Buffers {
		s.Buffers = buffers(r)
	}
	return s
}

// of returns a range of fractions of an amount.
func of(amount float64, fractions growth.Range) *growth.Range {
	return &growth.Range{Low: amount * fractions.Low, High: amount * fractions.High}
}
