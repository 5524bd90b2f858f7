// Package idle is added to net/http. A server's connection that waits for its next request has
// nothing in its buffer for writing, so that is noted too.
package idle

import "github.com/presize-dev/presize/internal/rt/buffers/notes"

// A Peeker waits for some bytes.
type Peeker interface {
	Peek(bytes int) ([]byte, error)
}

// PeekerOf returns the connection's own reader unless notes are wanted, so that its tracebacks
// are stock Go's.
func PeekerOf(c *conn) Peeker {
	if notes.AreWanted {
		return (*idleConn)(c)
	}
	return c.bufr
}

type idleConn conn

func (c *idleConn) Peek(bytes int) ([]byte, error) {
	var note notes.Note
	note.Begin(c.bufw.AvailableBuffer()[:c.bufw.Available()])
	// If a wrapper of the socket panics, the buffer goes back to a pool.
	defer note.End()
	return c.bufr.Peek(bytes)
}
