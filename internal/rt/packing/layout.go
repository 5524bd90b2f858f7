package packing

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/dangling"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// Most of the cost of a move is the walk that finds the pointers in the frames, from tables that have long
// left the processor's caches. But sleepers wait in the same few places. So packing has Go's walk only
// list the pointers, keeps that list for the next goroutine with the same calls, and adjusts them itself.
//
// That also leaves out Go's check for a small integer in a pointer. A program that has one survives in
// stock Go for as long as its stack is not moved.

const (
	// A goroutine with more frames is walked at every move.
	mostFrames = 64

	// mostWords is more than any slot has, since two fit in the largest shared stack.
	mostWords = _StackCacheSize / 4 / core.WordSize
)

// A layout counts words down from the top of a stack, from 0.
//
// A frame's size and its pointers follow from its pc, and the next pc is its return address. So two stacks
// with the same first pc, and with the same return addresses in the same words, have the same layout.
type layout struct {
	pc       uintptr
	frames   int // that have a return address
	pointers [mostWords / 64]uint64
	returnAt [mostFrames]uint16
	returnTo [mostFrames]uintptr
}

// Layouts is a field of every p, and belongs to its owner.
type Layouts struct {
	used [16]uint16 // the bytes of frames that each is for, or 0 if it can't be used again
	kept [16]layout
}

func wordAt(gp *g, index uintptr) *uintptr { return core.WordAt(gp.stack.hi - (index+1)*core.WordSize) }

func indexOf(address, hi uintptr) uintptr { return (hi-address)/core.WordSize - 1 }

// StartWalk stands in for the start of copystack's walk, when gp is on its new stack. For a move of
// packing's, it leaves that walk with no frames to visit.
//
//runtime:nowritebarrierrec
func StartWalk(walk *unwinder, gp *g, info *adjustinfo) {
	if waiters.AnnexOf(unsafe.Pointer(gp)).IsMoving {
		adjustFrames(gp, info)
	} else {
		walk.init(gp, 0)
	}
}

func adjustFrames(gp *g, info *adjustinfo) {
	move := dangling.Move{
		OldHi: info.old.hi, OldSize: info.old.hi - info.old.lo,
		NewHi: gp.stack.hi, NewSize: gp.stack.hi - gp.stack.lo,
	}
	move.IsWaking = move.NewSize > move.OldSize
	l := layoutOf(gp, info)
	for i := uintptr(0); i*64*core.WordSize < usedBy(gp); i++ {
		for set := l.pointers[i]; set != 0; set &= set - 1 {
			word := (*atomic.Uintptr)(unsafe.Pointer(wordAt(gp, i*64+uintptr(bits.TrailingZeros64(set)))))
			pointer := word.Load()
			if moved := move.Of(pointer); moved != pointer {
				// A sender may be writing to the word, and its value must win.
				word.CompareAndSwap(pointer, moved)
			}
		}
	}
}

// layoutOf returns one that is good until the P's next move.
func layoutOf(gp *g, info *adjustinfo) *layout {
	layouts, used := &getg().m.p.ptr().presizeLayouts, uint16(usedBy(gp))
	replaced := int(cheaprand() % uint32(len(layouts.kept)))
	for i := range layouts.kept {
		if layouts.used[i] == used && layouts.kept[i].fits(gp) {
			return &layouts.kept[i]
		}
		if layouts.used[i] == 0 {
			replaced = i
		}
	}
	layouts.used[replaced] = 0
	if layouts.kept[replaced].find(gp, info) {
		layouts.used[replaced] = used
	}
	return &layouts.kept[replaced]
}

func (l *layout) fits(gp *g) bool {
	for frame := range l.frames {
		if *wordAt(gp, uintptr(l.returnAt[frame])) != l.returnTo[frame] {
			return false
		}
	}
	return l.pc == gp.sched.pc
}

// find walks gp's stack, and reports whether the layout follows from its return addresses alone.
func (l *layout) find(gp *g, info *adjustinfo) (isReusable bool) {
	l.pc, l.frames, isReusable = gp.sched.pc, 0, true
	clear(l.pointers[:])
	info.presizeLayout = uintptr(unsafe.Pointer(l))
	var walk unwinder
	for walk.init(gp, 0); walk.valid(); walk.next() {
		adjustframe(&walk.frame, info)
		isReusable = isReusable && l.addFrame(gp, &walk.frame)
	}
	info.presizeLayout = 0
	return isReusable
}

func (l *layout) addFrame(gp *g, frame *stkframe) (isReusable bool) {
	if isOutermost := frame.lr == 0; isOutermost {
		return true
	}
	address := frame.fp - core.WordSize
	if usesLR {
		address = frame.sp
	}
	// The pointers of reflect's stubs depend on their arguments, and a call that a signal made has more saved.
	isOrdinary := frame.fn.args >= 0 && !isInjectedCall(frame.fn.funcID) && *core.WordAt(address) == frame.lr
	if !isOrdinary || l.frames == mostFrames {
		return false
	}
	l.returnAt[l.frames], l.returnTo[l.frames] = uint16(indexOf(address, gp.stack.hi)), frame.lr
	l.frames++
	return true
}

// AddPointer stands in for Go's adjusting of the pointer at an address, while a layout is being found.
func AddPointer(info *adjustinfo, address uintptr) {
	index := indexOf(address, info.old.hi+info.delta)
	(*layout)(core.Pointer(info.presizeLayout)).pointers[index/64] |= 1 << (index % 64)
}
