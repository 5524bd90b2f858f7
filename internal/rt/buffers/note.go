package buffers

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/core/settings"
	"github.com/presize-dev/presize/internal/rt/metrics"
	"github.com/presize-dev/presize/internal/rt/waiters"
)

// AreWanted says whether notes are. It is set once, before the first goroutine.
//
//go:linkname AreWanted
var AreWanted bool

// Init runs once, before the first goroutine.
func Init() {
	if core.Config.Buffers && !settings.CanReleaseBuffers(GOOS) {
		print("presize: ", settings.NeedsLinux, "\n")
		core.Config.Buffers = false
	}
	AreWanted = core.Config.Buffers || core.Config.Shake
}

// A Note is laid out as notes.Note is.
type Note struct {
	start    uintptr
	pages    uint32 // that have yet to be released
	outer    uint16 // a depth in words, or 0 for none
	isLinked bool
}

// innermost is the depth of the first note in gp's list.
func innermost(gp *g) *uint16 { return &waiters.AnnexOf(unsafe.Pointer(gp)).Note }

func noteAt(gp *g, depth uint16) *Note {
	// No call comes between, so even the caller's own stack can't move before this is a pointer.
	return (*Note)(unsafe.Add(nil, gp.stack.hi-uintptr(depth)*core.WordSize))
}

// Link runs on the reader's stack. It reports whether it has added the note to the list.
//
//go:linkname Link
func Link(note *Note, buffer []byte) bool {
	if uintptr(len(buffer)) < physPageSize {
		return false
	}
	// Only the heap's memory is known to stay put, and to be neither a file's nor a device's.
	first := uintptr(unsafe.Pointer(&buffer[0]))
	if span := spanOfHeap(first); span == nil || !span.spanclass.noscan() {
		return false
	}
	start, end := alignUp(first, physPageSize), alignDown(first+uintptr(len(buffer)), physPageSize)
	gp := getg()
	depth := (gp.stack.hi - uintptr(unsafe.Pointer(note))) / core.WordSize
	const deepest = 1<<16 - 1
	if start == end || depth > deepest {
		return false
	}
	*note = Note{start: start, pages: uint32((end - start) / physPageSize), outer: *innermost(gp), isLinked: true}
	*innermost(gp) = uint16(depth)
	return true
}

// Unlink runs on the reader's stack, for its innermost note.
//
//go:linkname Unlink
func Unlink(note *Note) {
	*innermost(getg()) = note.outer
	note.isLinked = false
}

// HasPages reports whether a g waits to read, and may have pages to release. Without its scan
// bit, the answer may be out of date.
func HasPages(goroutine unsafe.Pointer) bool {
	gp := (*g)(goroutine)
	return core.Config.Buffers && *innermost(gp) != 0 && gp.waitreason == waitReasonIOWait
}

// ReleasePiece is given a waiting g by the holder of its scan bit. A note with no pages left is
// taken off the list, so that no survey need read the stack again.
func ReleasePiece(goroutine unsafe.Pointer) {
	if !HasPages(goroutine) {
		return
	}
	// Whoever wakes the goroutine, or stops the world, waits for the piece.
	const largestPiece = 256 << 10
	gp := (*g)(goroutine)
	note := noteAt(gp, *innermost(gp))
	pages := min(uintptr(note.pages), max(largestPiece/physPageSize, 1))
	if pages != 0 {
		releasePages(note.start, pages*physPageSize)
		metrics.Count(metrics.BufferBytes, int64(pages*physPageSize))
	}
	note.start += pages * physPageSize
	note.pages -= uint32(pages)
	if note.pages == 0 {
		*innermost(gp) = note.outer
	}
}

// Overwrite runs for shake, on the stack of a goroutine that is about to wait for the network.
func Overwrite() {
	gp := getg()
	for depth := *innermost(gp); depth != 0; depth = noteAt(gp, depth).outer {
		note := noteAt(gp, depth)
		// A huge buffer that is filled a little at a time would otherwise take quadratic time.
		const most, pattern = 1 << 20, ^uintptr(0) / 0xff * 0xdb
		for offset := uintptr(0); offset < min(uintptr(note.pages)*physPageSize, most); offset += core.WordSize {
			*core.WordAt(note.start + offset) = pattern
		}
	}
}
