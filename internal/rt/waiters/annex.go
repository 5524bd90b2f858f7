package waiters

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
)

// An Annex is more fields of a g. They belong to whoever owns the stack.
type Annex struct {
	Index    uint32 // its place in allgs, which never changes
	Note     uint16 // the depth of its innermost note, for package buffers
	IsMoving bool   // the copy of its stack that is under way is one of packing's
	Standing uint8  // with package packing
}

// A NarrowAnnex is a field of every g, and is empty on 64 bits. There a g has no room left in its
// size class, so the annex is in a word that only a build for valgrind uses. presize refuses those.
type NarrowAnnex [8/core.WordSize - 1]Annex

// This fails to compile if an annex outgrows that word.
var _ [8 - unsafe.Sizeof(Annex{})]byte

// AnnexOf returns that of a g. It runs on any stack.
func AnnexOf(goroutine unsafe.Pointer) *Annex {
	gp := (*g)(goroutine)
	if core.WordSize == 8 {
		return (*Annex)(unsafe.Pointer(&gp.valgrindStackID))
	}
	return (*Annex)(unsafe.Pointer(&gp.presizeAnnex))
}

// Spawn sees a new goroutine, whose g may have been another's.
func Spawn(gp *g) {
	annex := AnnexOf(unsafe.Pointer(gp))
	annex.Note, annex.Standing = 0, 0
}
