package compare

import (
	"cmp"
	"fmt"
	"math"
)

// An interval this wide would hide most gains.
const tooWide = 0.15

// conclude puts a result into words. names is nil unless the user has built the binaries.
func (r *Result) conclude(names *Names) {
	if !r.Rated() {
		r.Conclusion = fmt.Sprintf("Nothing can be concluded: an interval takes %d rounds, and only %d finished.",
			FewestRounds, len(r.Stock().Samples(CPU)))
		return
	}
	called := *cmp.Or(names, &Names{Old: "stock Go", New: Presize})
	r.Conclusion = conclusion(r.Presize().CPU, called)
	if names != nil {
		r.Conclusion += fmt.Sprintf(" The arm called stock is %s, and the one called presize is %s.",
			names.Old, names.New)
	}
	for _, arm := range r.Arms {
		if arm.Name == NameWith(Presize, arm.Env) && arm.LikeForLike != nil && arm.LikeForLike.CPU != nil {
			text := fmt.Sprintf("With %v on both sides: %s", arm.Env, conclusion(arm.LikeForLike.CPU, called))
			r.EnvConclusions = append(r.EnvConclusions, text)
		}
	}
	r.judgeByControl()
	r.Warnings = append(r.Warnings, r.goalWarnings()...)
}

func (r *Result) judgeByControl() {
	r.Reliable = true
	for _, c := range r.wholes() {
		control := c.Control().CPU
		if control == nil || control.Outcome == Same {
			continue
		}
		r.Reliable = false
		why := fmt.Sprintf("it took %.3f of its CPU time. Check that the work is fixed, and that the arms share "+
			"no file or lock.", control.Ratio)
		if control.Outcome == Inconclusive {
			why = fmt.Sprintf("it could be anywhere from %.2f to %.2f of its CPU time. "+
				"About %d rounds would settle it.", control.Low, control.High, control.RoundsNeeded)
		}
		r.Warnings = append(r.Warnings, "This run is unreliable: the control is stock's own binary, yet "+why)
		break
	}
	for q := range Quantities {
		if warning := controlWarning(q, r.Control().Metric(q)); warning != "" {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func controlWarning(q Quantity, control *Metric) string {
	isSpeed := q == CPU || q == Wall || q == Throughput
	switch {
	case control == nil:
		return ""
	case q != CPU && (control.Outcome == Lower || control.Outcome == Higher):
		return q.String() + " is unreliable: the control strays from stock."
	case isSpeed && control.High-control.Low > tooWide:
		return q.String() + " is noisy here. More -rounds would narrow its intervals."
	default:
		return ""
	}
}

func conclusion(cpu *Metric, names Names) string {
	switch cpu.Outcome {
	case Lower:
		return fmt.Sprintf("%s uses %s less CPU time than %s (%s to %s).",
			names.New, change(cpu.Ratio), names.Old, change(cpu.High), change(cpu.Low))
	case Higher:
		return fmt.Sprintf("%s uses %s more CPU time than %s (%s to %s).",
			names.New, change(cpu.Ratio), names.Old, change(cpu.Low), change(cpu.High))
	case Same:
		return fmt.Sprintf("In CPU time, %s makes no difference, within %s.", names.New, cpu.reach())
	default:
		return fmt.Sprintf("The result is inconclusive: %s uses between %s less and %s more CPU time than %s. "+
			"About %d rounds would settle it (-rounds %[5]d).",
			names.New, change(cpu.Low), change(cpu.High), names.Old, cpu.RoundsNeeded)
	}
}

// change writes how far a ratio is from 1, such as "7%" for 0.93.
func change(ratio float64) string { return fmt.Sprintf("%.0f%%", math.Abs(100*ratio-100)) }
