package harness

import (
	"fmt"
	"strconv"
)

// A Trace is what one goroutine prints.
type Trace struct{ lines []byte }

// Note prints a number, and returns a small one that depends on it. It avoids fmt, which would
// make every stack grow.
//
//go:noinline
func (t *Trace) Note(label string, number int) int {
	t.lines = append(append(t.lines, label...), ' ')
	t.lines = append(strconv.AppendInt(t.lines, int64(number), 10), '\n')
	return number & 0xff
}

// Recover is to be deferred. It prints what the function panicked with, or nil.
func (t *Trace) Recover() { t.lines = fmt.Appendln(t.lines, "recovered", recover()) }

// Go starts a goroutine with a trace of its own. join waits for it, and adds that trace to t.
func (t *Trace) Go(x int, body func(t *Trace, x int)) (join func()) {
	var own Trace
	done := make(chan struct{})
	go func() {
		defer close(done)
		body(&own, x)
	}()
	return func() {
		<-done
		t.lines = append(t.lines, own.lines...)
	}
}
