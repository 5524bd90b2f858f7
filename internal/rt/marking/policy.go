package marking

// stockShare is Go's own, and evenShare is the most that doesn't fill the bucket.
const stockShare, evenShare = 0.25, 0.5

// shareFor returns the share for a cycle. Its work and the bucket's capacity are in nanoseconds of CPU time.
func shareFor(asked float64, work, capacity uint64) float64 {
	// Beside that work the program runs for work * (1-share) / share, and the difference stays in the bucket.
	room := capacity / 2
	if work <= room {
		return asked
	}
	return min(asked, 1/(2-float64(room)/float64(work)))
}

func isNearlyFull(fill, capacity uint64) bool { return fill >= capacity/4*3 }

// fractionFor returns the fraction that makes up a share, beside some dedicated workers.
func fractionFor(share float64, procs, dedicated int64) float64 {
	if dedicated >= procs {
		return 0
	}
	return max(share*float64(procs)-float64(dedicated), 0) / float64(procs-dedicated)
}

// timeTaken returns what a share takes from the program beyond Go's, out of some time of which a part was idle.
// A P that shows idle time had nothing to run while it marked either. Stock Go marks there too, and counts none of it.
func timeTaken(share float64, available, idle int64) int64 {
	unwanted := float64(idle) * share / (1 - share)
	return int64(max(float64(available)*(share-stockShare)-unwanted, 0))
}

// runwayFactor returns how much a program allocates during marking at a share, against what it does at Go's.
func runwayFactor(share float64) float64 {
	return (1 - share) / share / ((1 - stockShare) / stockShare)
}
