// Package notes is added to each package that reads, and gives it the hooks of package buffers.
package notes

import _ "unsafe" // for go:linkname

// AreWanted is buffers.AreWanted.
//
//go:linkname AreWanted runtime.presizeBuffersAreWanted
var AreWanted bool

//go:linkname link runtime.presizeBuffersLink
//go:noescape
func link(note *Note, buffer []byte) bool

//go:linkname unlink runtime.presizeBuffersUnlink
//go:noescape
func unlink(note *Note)

// A Note is buffers.Note. It must be a local variable, and be ended before its frame is gone.
type Note struct {
	_        uintptr
	_        uint32
	_        uint16
	isLinked bool
}

// Begin says that a buffer's bytes mean nothing for now. It reports whether End must be called.
func (n *Note) Begin(buffer []byte) bool { return AreWanted && link(n, buffer) }

// End may be called any number of times.
func (n *Note) End() {
	if n.isLinked {
		unlink(n)
	}
}

// Before is Begin, to stand in the condition of a wait.
func (n *Note) Before(buffer []byte) bool {
	n.Begin(buffer)
	return true
}

// After is End, to stand around the wait.
func (n *Note) After(err error) error {
	n.End()
	return err
}
