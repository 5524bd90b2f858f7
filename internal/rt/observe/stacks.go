package observe

import (
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// State is a field of every g, and is used only while Observing. It belongs to whoever
// owns the stack.
type State struct {
	origin  block
	size    uint8 // the stackRank of the memory that its stack has now
	counted uint8 // the one under which its origin counts it
	flags   stateFlag
}

type stateFlag uint8

const (
	unstarted stateFlag = 1 << iota
	inBuffer            // its next append is a bytes.Buffer's own
	hasSlept            // it has been counted as a sleeper
	inSlot              // it is packed
	toSlot              // the copy under way is to a slot
	fromSlot            // the copy under way is out of one
)

// stackRank returns i for a size of 1 KiB << i.
func stackRank(size uintptr) uint8 { return uint8(rank(size >> 10)) }

func (s *State) stackSize() uintptr { return 1 << 10 << s.size }

// memoryOf returns the size of gp's stack, with any part that is hidden.
func memoryOf(gp *g) uintptr {
	return max(gp.stack.hi-gp.stack.lo, gp.presizeStack.LeaseSize())
}

// Spawn sees parent make a goroutine.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Spawn(gp, parent *g) {
	gp.presizeObserved = State{flags: unstarted} // a g is reused
	if Recording {
		gp.presizeObserved.origin = originOf(gp, parent)
	}
}

// originOf returns the block for the call stack by which parent is starting gp,
// or none if there is no space for it.
func originOf(gp, parent *g) block {
	const ownFrames = 2 // systemstack and newproc
	calls := callStack{gp: parent, limit: ownFrames + shortStack, framePointers: true}
	// A timer starts its goroutine from the system stack. All there is to know of
	// that is the go statement.
	onOwnStack := parent == getg().m.curg
	hash := core.Stir(core.Stir(layout.TypeOrigin, gp.gopc), gp.startpc)
	if onOwnStack {
		hash = calls.fingerprint(hash)
	}
	b := find(hash)
	if b != 0 || arena.full.Load() {
		return b
	}

	lock(&arena.lock)
	b = find(hash)
	if b == 0 {
		folded.n = 0
		if onOwnStack && calls.fold() || !onOwnStack && foldIn(gp.gopc-1) {
			function := uint64(internLocation(gp.startpc))
			b = addFolded(layout.TypeOrigin, layout.OriginFrames, hash, func(b block) {
				b.set(layout.OriginFunction, function)
			})
		}
	}
	unlock(&arena.lock)
	return b
}

// Run sees a goroutine that is about to run, and has been given its stack.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Run(gp *g) {
	s := &gp.presizeObserved
	if s.flags&unstarted == 0 {
		return
	}
	s.flags = 0
	s.size = stackRank(memoryOf(gp))
	if lease := gp.presizeStack.LeaseSize(); lease != 0 && s.origin != 0 {
		s.origin.local(layout.OriginFrames).add(layout.OriginSized, 1)
		if s.origin.word(layout.OriginLearnt).Load() != uint64(lease) {
			s.origin.set(layout.OriginLearnt, uint64(lease))
		}
	}
	s.countSize()
	if core.Config.Trace {
		traceStack("alloc", gp, gp.startpc, 0, s.stackSize())
	}
}

// countSize counts a goroutine under the size of its stack, if that is its largest yet.
// Counting as it grows, not as it exits, takes in goroutines that never do.
func (s *State) countSize() {
	if s.origin == 0 || s.size <= s.counted || s.size >= layout.StackSizes {
		return
	}
	counts := s.origin.local(layout.OriginFrames)
	counts.add(layout.OriginSizes+uintptr(s.size), 1)
	if s.counted != 0 {
		counts.add(layout.OriginSizes+uintptr(s.counted), -1)
	}
	s.counted = s.size
}

// Exit sees a goroutine that has just died.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Exit(gp *g) {
	if core.Config.Trace {
		traceStack("release", gp, gp.startpc, gp.presizeObserved.stackSize(), 0)
	}
}

// slotMoved traces a move that is neither growth nor shrinking.
func slotMoved(gp *g, from, to uintptr) {
	s := &gp.presizeObserved
	verb := "pack"
	switch {
	case s.flags&fromSlot != 0:
		verb, s.size = "unpack", stackRank(to)
	case s.flags&inSlot != 0:
		verb = "repack"
	}
	s.flags &^= inSlot
	if s.flags&toSlot != 0 {
		s.flags |= inSlot
	}
	s.flags &^= toSlot | fromSlot
	if core.Config.Trace {
		traceStack(verb, gp, stoppedAt(gp, false), from, to)
	}
}

// StackMoved sees gp's stack once copystack has moved it out of one of which Go saw some bytes.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func StackMoved(gp *g, seen uintptr, timer uint64) {
	s := &gp.presizeObserved
	from, to, used := seen, memoryOf(gp), gp.stack.hi-gp.sched.sp
	if s.flags&inSlot == 0 {
		from = max(from, s.stackSize())
	}
	if s.flags&(toSlot|fromSlot) != 0 {
		slotMoved(gp, from, to)
		return
	}
	if gp.stack.hi-gp.stack.lo == seen {
		return
	}
	e := event{kind: layout.StackGrowth, count: 1, origin: s.origin, size: to, copied: used}
	e.nanos = stopTimer(timer, used)
	grew, verb := to > from, "grow"
	if !grew {
		e.kind, verb = layout.StackShrink, "shrink"
	}
	if core.Config.Trace {
		traceStack(verb, gp, stoppedAt(gp, grew), from, to)
	}
	if s.flags&unstarted != 0 {
		// A queued goroutine is counted when it runs, by the stack that it has then.
		return
	}
	s.size = stackRank(to)
	if Recording {
		const everyFrame = 1 << 30 // more than fit in a stack
		// Only a growth is sure to have stopped in a prologue.
		e.countIn(e.block(callStack{gp: gp, limit: everyFrame, inPrologue: grew, framePointers: grew}))
		s.countSize()
	}
}
