package observe

import (
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A callStack is that of a goroutine which is stopped, or is on the system stack.
// The zero value has no frames.
type callStack struct {
	gp    *g
	limit int // in frames

	// inPrologue says that the innermost function has yet to make its frame, so
	// that its caller is not among the frame pointers.
	inPrologue bool

	// framePointers says that they are known to be complete.
	framePointers bool

	// known is the fingerprint, if the caller has taken one.
	known uint64
}

// fingerprint mixes the call stack into hash. That is done for every event. Finding
// the names of its frames is far slower, and is done once for each fingerprint.
func (c callStack) fingerprint(hash uint64) uint64 {
	gp := c.gp
	if gp == nil {
		return hash
	}
	if !framepointer_enabled || !c.framePointers {
		var u unwinder
		u.init(gp, unwindSilentErrors)
		for n := 0; n < c.limit && u.valid(); n++ {
			hash = core.Stir(hash, u.frame.pc)
			u.next()
		}
		return hash
	}
	if c.inPrologue {
		caller := gp.sched.lr
		if !usesLR {
			caller = *core.WordAt(gp.sched.sp)
		}
		hash = core.Stir(core.Stir(hash, gp.sched.pc), caller)
	}
	return core.HashFrames(hash, gp.sched.bp, gp.stack.lo, gp.stack.hi, c.limit)
}

// folded holds a call stack with each place in it once, so that recursion of any
// depth and period takes little space. The arena's lock guards it.
var folded struct {
	n      int
	pc     [mostPlaces]uintptr
	frames [mostPlaces]uint64
}

// Folding searches the places one by one, and few call stacks have more. The outermost are lost.
const mostPlaces = 128

// fold fills folded, and reports whether the arena had space for its locations.
func (c callStack) fold() bool {
	folded.n = 0
	if c.gp == nil {
		return true
	}
	var u unwinder
	u.init(c.gp, unwindSilentErrors)
	for n := 0; n < c.limit && u.valid(); n++ {
		if !foldIn(u.symPC()) {
			return false
		}
		u.next()
	}
	return true
}

func foldIn(pc uintptr) bool {
	for i := folded.n - 1; i >= 0; i-- {
		if folded.pc[i] == pc {
			folded.frames[i] += layout.Once
			return true
		}
	}
	if folded.n == len(folded.pc) {
		return true
	}
	location := internLocation(pc)
	folded.pc[folded.n], folded.frames[folded.n] = pc, uint64(location)+layout.Once
	folded.n++
	return location != 0
}

// addFolded is addBlock for a block that ends with folded, from a word on.
func addFolded(blockType, first uintptr, hash uint64, fill func(block)) block {
	return addBlock(blockType, first+uintptr(folded.n), hash, func(b block) {
		for i, word := range folded.frames[:folded.n] {
			b.set(first+uintptr(i), word)
		}
		fill(b)
	})
}

// internLocation stores the names, so that a recording is read without the binary.
func internLocation(pc uintptr) block {
	hash := core.Stir(layout.TypeLocation, pc)
	if b := find(hash); b != 0 {
		return b
	}
	f := findfunc(pc)
	if !f.valid() {
		return 0
	}
	const mostInlined = 32 // few calls are inlined deeper, and the system stack is small
	var lines [mostInlined * layout.WordsPerLine]uint64
	n := uintptr(0)
	for u, frame := newInlineUnwinder(f, pc); frame.valid(); frame = u.next(frame) {
		// The last is the function that has the frame, and must stay.
		n = min(n, uintptr(len(lines))-layout.WordsPerLine)
		file, line := u.fileLine(frame)
		lines[n] = uint64(internString(u.srcFunc(frame).name()))
		lines[n+1] = uint64(internString(file))
		lines[n+2] = uint64(line)
		n += layout.WordsPerLine
	}
	if arena.full.Load() {
		return 0
	}
	return addBlock(layout.TypeLocation, layout.LocationLines+n, hash, func(b block) {
		b.set(layout.LocationFrameSize, uint64(funcMaxSPDelta(f)))
		for i, word := range lines[:n] {
			b.set(layout.LocationLines+uintptr(i), word)
		}
	})
}
