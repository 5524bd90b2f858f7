package hooks

import "github.com/presize-dev/presize/internal/rtpatch/sizing"

var sites sizing.Table

const (
	// The frames of systemstack and newproc, whose return addresses say no more
	// than g.gopc does.
	runtimeFrames = 2

	// Enough callers to see past errgroup, three wrappers around it, and the
	// compiler's own for a method value or an interface.
	callerFrames = 6
)

// siteOf identifies where gp comes from: its go statement, its function and,
// where there are frame pointers, the calls that led parent to the statement.
func siteOf(gp, parent *g) sizing.Site {
	hash := sizing.Mix(uint64(gp.gopc), gp.startpc)
	// A timer starts its goroutine from the system stack, which has no callers
	// worth knowing and no saved frame pointer.
	if framepointer_enabled && parent == getg().m.curg {
		// Assembly and C can leave anything in a frame pointer. One that stays
		// on this stack is safe to read, and at worst makes a site of its own.
		lo, span := parent.stack.lo, visibleSize(parent)-2*wordSize
		fp := parent.sched.bp
		for frame := 0; frame < runtimeFrames+callerFrames && fp-lo <= span; frame++ {
			hash = sizing.Mix(hash, *wordAt(fp + wordSize))
			fp = *wordAt(fp)
		}
	}
	return sizing.SiteOf(hash)
}

// teach gives gp's site the sample that gp owes it.
func teach(gp *g) {
	s := &gp.presize
	floor := classOf(config.floor.Load())
	sample := sizing.Sample{
		Need:    max(floor, min(s.peak, config.largest)),
		Probe:   s.is(probe),
		Outgrew: s.is(outgrew),
	}
	s.flags &^= probe | outgrew
	sites.Learn(s.site, sample, floor, cheaprand())
}

// allowed lowers a planned size to what debug.SetMaxStack allows.
func allowed(class sizing.Class) sizing.Class {
	for class > 0 && class.Size() > maxstacksize {
		class--
	}
	return class
}
