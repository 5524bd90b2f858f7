// Package predict works out what presize should save a program, from a report on its stock build.
//
// Each prediction is a range, since a profile shows what some work costs, and not how much of
// that presize will spare. bench checks the ranges against what is then measured.
package predict

import "github.com/presize-dev/presize/internal/growth"

// Savings predicts nothing for a program that has presize on already.
func Savings(r *growth.Report) growth.Savings {
	if r.Basis.PresizeOn {
		return growth.Savings{}
	}
	return growth.Savings{CPU: cpu(r), Packing: packing(r), Trimming: trimming(r), Buffers: buffers(r)}
}

// of returns a range of fractions of an amount.
func of(amount float64, fractions growth.Range) *growth.Range {
	return &growth.Range{Low: amount * fractions.Low, High: amount * fractions.High}
}
