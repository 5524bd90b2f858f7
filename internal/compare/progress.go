package compare

import "time"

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
