package growth

import (
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/memprofile"
	"github.com/presize-dev/presize/internal/recording"
)

// No profile ties a buffer to the goroutine that waits to read into it. So the two are matched by
// the function that made the buffer, which is mostly still on the reader's call stack. These are
// the makers that have returned by then.
const (
	readerMaker = "bufio.NewReaderSize"
	writerMaker = "bufio.NewWriterSize"
	poolMaker   = "sync.(*Pool).Get"
)

// Only whole pages can go back to the system.
const pageSize = 4 << 10

// readersByMaker counts, for each function, the waiters that may be reading into a buffer that it made.
func readersByMaker(waiters []memprofile.Waiters) map[string]int64 {
	readers := map[string]int64{}
	for _, w := range waiters {
		if w.On != memprofile.Network || !w.Calls("internal/poll.(*FD).Read") {
			continue
		}
		makers := []string{poolMaker}
		if w.Calls("bufio.(*Reader).") {
			makers = []string{readerMaker}
		}
		for i, frame := range w.Stack {
			makers = append(makers, frame.Function)
			// net/http is between requests, so its buffer for writing is idle too.
			if i > 0 && frame.Function == "net/http.(*conn).serve" && w.Stack[i-1].Function == "bufio.(*Reader).Peek" {
				makers = append(makers, writerMaker)
			}
		}
		slices.Sort(makers)
		for _, maker := range slices.Compact(makers) {
			readers[maker] += w.Count
		}
	}
	return readers
}

// presumedReaders is for a recording, which has no call stacks of sleepers. Any of them may be
// waiting in one of the standard library's usual reads.
func presumedReaders(sleepers int64) map[string]int64 {
	return map[string]int64{
		readerMaker:                        sleepers,
		"io.copyBuffer":                    sleepers,
		"crypto/tls.(*Conn).readFromUntil": sleepers,
	}
}

// idleBuffers gives each reader one buffer of each maker's, as far as those are live.
func idleBuffers(allocations []memprofile.Allocation, readers map[string]int64) (bytes int64) {
	type live struct{ bytes, buffers float64 }
	byMaker := map[string]live{}
	for _, a := range allocations {
		if maker := bufferMaker(a.Stack); a.Size >= pageSize && a.Live > 0 && readers[maker] > 0 {
			sum := byMaker[maker]
			byMaker[maker] = live{sum.bytes + float64(a.Live), sum.buffers + fraction(a.Live, a.Size)}
		}
	}
	for maker, sum := range byMaker {
		bytes += int64(sum.bytes * min(float64(readers[maker])/sum.buffers, 1))
	}
	return bytes
}

func bufferMaker(stack []recording.Frame) string {
	for _, frame := range stack {
		switch name := frame.Function; {
		case strings.HasPrefix(name, "bytes.") || strings.HasPrefix(name, "slices."):
			// These grow a buffer for their caller.
		case isPooled(stack) && name != readerMaker && name != writerMaker:
			return poolMaker
		default:
			return name
		}
	}
	return ""
}
