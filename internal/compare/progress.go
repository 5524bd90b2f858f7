package compare

import (
	"context"
	"fmt"
	"math"
	"time"
)

func (r *run) report(doing string, left time.Duration) {
	if r.param != "" {
		doing = "at " + r.param + ", " + doing
	}
	if r.Progress != nil {
		r.Progress(doing, left)
	}
}

// timeLeft returns the longest that the run and its sequel can go on, some rounds into
// one of its phases. Until a round has been timed, that is unknown, and it returns zero.
func (r *run) timeLeft(current, done int) time.Duration {
	each := r.roundTime
	if each == 0 {
		return 0
	}
	left := longest(r.phases()[current:], each) - time.Duration(done)*each
	left += time.Duration(r.paramsLeft) * longest(r.phases(), each)
	if r.Sequel != nil {
		perArm := each / time.Duration(len(r.Arms))
		left += longest(r.Sequel.phases(), perArm*time.Duration(len(r.Sequel.Arms)))
	}
	return left
}

// longest returns the most time that some phases can take, if each round takes so long.
func longest(phases []phase, each time.Duration) (total time.Duration) {
	for _, p := range phases {
		total += time.Duration(p.mostRounds(each)) * each
	}
	return total
}

// warnOfDeadline runs after the first round. It says if even the fewest rounds would not end in time.
func (r *run) warnOfDeadline(ctx context.Context) {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline || r.Warn == nil {
		return
	}
	left := time.Until(deadline)
	needed := r.leastTime(len(r.phases()))
	if needed <= left {
		return
	}
	text := fmt.Sprintf("this can't finish in time: the fewest rounds take about %v more, and %v are left. "+
		"Add %v to -within", needed.Round(time.Second), left.Round(time.Second),
		(needed-left).Truncate(time.Second)+time.Second)
	if r.leastTime(1) <= left {
		text += ", give -cpuonly"
	}
	r.Warn(fmt.Sprintf("%s, or cut the work to %.0f%%", text, math.Floor(100*max(left, 0).Seconds()/needed.Seconds())))
	r.Warn = nil
}

// leastTime returns how long the run and its sequel must go on after the first round, with some phases each.
func (r *run) leastTime(phases int) time.Duration {
	rounds := max(r.Rounds, FewestRounds) * phases
	least := time.Duration(rounds*(1+r.paramsLeft)-1) * r.roundTime
	if r.Sequel != nil {
		// It has at least the first three arms.
		sequelRounds := max(r.Sequel.Rounds, FewestRounds) * len(r.Sequel.phases())
		least += time.Duration(sequelRounds*(presizeArm+1)) * r.roundTime / time.Duration(len(r.Arms))
	}
	return least
}
