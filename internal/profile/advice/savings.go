package advice

import "github.com/presize-dev/presize/internal/profile/model"

// Savings predicts what presize should save a program, but for what it is known to have on already.
//
// Each prediction is a range, since a profile shows what some work costs, and not how much of
// that presize will spare. bench checks the ranges against what is then measured.
func Savings(r *model.Report) (s model.Savings) {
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
func of(amount float64, fractions model.Range) *model.Range {
	return &model.Range{Low: amount * fractions.Low, High: amount * fractions.High}
}
