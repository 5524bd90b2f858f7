package compare

import "slices"

// A series is the rounds of one piece of work, by method.
type series map[string][]round

func (s series) roundsFor(q Quantity) []round {
	if q < Wall && len(s[Together]) > 0 {
		return s[Together]
	}
	return s[InTurn]
}

func (s series) compare(name string, arms []Arm) Comparison {
	c := Comparison{Name: name}
	for i := range arms {
		c.Arms = append(c.Arms, s.resultOf(arms, i))
	}
	for i := range c.Arms {
		c.Arms[i].LikeForLike = c.likeForLike(&c.Arms[i])
	}
	return c
}

func (s series) resultOf(arms []Arm, arm int) ArmResult {
	kin := kinshipToStock(arms, arm)
	result := ArmResult{Name: arms[arm].Name, Build: Stock, Env: arms[arm].Env, TooFew: map[string][]float64{}}
	if kin == otherBinary {
		result.Build = Presize
	}
	result.binary = arms[arm].Binary
	for q := range Quantities {
		ratios, samples := ratiosOf(s.roundsFor(q), arm, q)
		if len(ratios) >= FewestRounds {
			*result.field(q) = newMetric(ratios, samples, kin.allowance(q))
		} else if len(samples) > 0 {
			result.TooFew[q.key()] = samples
		}
	}
	return result
}

// likeForLike returns nil unless an arm has variables, and another arm is stock with the same.
func (c Comparison) likeForLike(arm *ArmResult) *ArmResult {
	if len(arm.Env) == 0 || arm.CPU == nil {
		return nil
	}
	i := slices.IndexFunc(c.Arms, func(a ArmResult) bool { return a.Build == Stock && a.Env.Equal(arm.Env) })
	if i < 0 || &c.Arms[i] == arm {
		return nil
	}
	ratios := &ArmResult{Name: c.Arms[i].Name}
	for q := range Quantities {
		*ratios.field(q) = arm.Against(&c.Arms[i], q)
	}
	return ratios
}
