package model

import (
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/rt/recording"
)

// No profile ties a buffer to the goroutine that waits to read into it. For the standard library's
// buffers, a reader's call stack shows which function made the one that it has. These are those makers.
const (
	readerMaker = "bufio.NewReaderSize"
	writerMaker = "bufio.NewWriterSize"
	copyMaker   = "io.copyBuffer"
	tlsMaker    = "crypto/tls.(*Conn).readFromUntil"
)

// PageSize is the least that an idle buffer has, since only whole pages can go back to the system.
const PageSize = 4 << 10

// readers counts the goroutines that wait to read from the network.
type readers struct {
	byMaker map[string]int64
	direct  int64 // these read into a buffer of io.Copy's, or of the program's own
}

func readersAmong(waiters []memprofile.Waiters) readers {
	r := readers{byMaker: map[string]int64{}}
	for _, w := range waiters {
		if w.On != memprofile.Network || !w.Calls("internal/poll.(*FD).Read") {
			continue
		}
		isBuffered := w.Calls("bufio.(*Reader).")
		for maker, has := range map[string]bool{
			readerMaker: isBuffered,
			writerMaker: isBetweenRequests(w.Stack),
			copyMaker:   w.Calls(copyMaker),
			tlsMaker:    w.Calls(tlsMaker),
		} {
			if has {
				r.byMaker[maker] += w.Count
			}
		}
		if !isBuffered {
			r.direct += w.Count
		}
	}
	return r
}

// isBetweenRequests reports whether net/http waits for a connection's next request, with nothing to write.
func isBetweenRequests(stack []recording.Frame) bool {
	i := slices.IndexFunc(stack, func(f recording.Frame) bool { return f.Function == "net/http.(*conn).serve" })
	return i > 0 && stack[i-1].Function == "bufio.(*Reader).Peek"
}

// presumedReaders is for a recording, which has no call stacks of sleepers. Any of them may be
// waiting in one of the standard library's usual reads.
func presumedReaders(sleepers int64) readers {
	return readers{byMaker: map[string]int64{readerMaker: sleepers, copyMaker: sleepers, tlsMaker: sleepers}}
}

// idleBuffers gives each reader one buffer of each of its makers', as far as those are live. It returns
// their bytes, and how many of them are known to be buffers and not only guessed to be.
func (r readers) idleBuffers(allocations []memprofile.Allocation) (bytes, known int64) {
	large := largeObjectsByMaker(allocations)
	take := func(maker string, most int64) (bytes, objects int64) {
		objects = min(large[maker].Objects, most)
		return int64(float64(large[maker].Bytes) * fraction(objects, large[maker].Objects)), objects
	}
	unexplained := r.direct
	for maker, count := range r.byMaker {
		taken, objects := take(maker, count)
		bytes, known = bytes+taken, known+objects
		if maker == copyMaker {
			unexplained -= objects
		}
	}
	// The guess for the other readers is the largest thing of which the program has about one for each.
	var guessed int64
	for maker, amount := range large {
		if !symbol.IsStandard(maker) && unexplained/2 <= amount.Objects && amount.Objects <= 3*unexplained {
			taken, _ := take(maker, unexplained)
			guessed = max(guessed, taken)
		}
	}
	return bytes + guessed, known
}

func largeObjectsByMaker(allocations []memprofile.Allocation) map[string]Amount {
	large := map[string]Amount{}
	for _, a := range allocations {
		// These two packages grow a buffer for their caller.
		i := slices.IndexFunc(a.Stack, func(f recording.Frame) bool {
			return !strings.HasPrefix(f.Function, "bytes.") && !strings.HasPrefix(f.Function, "slices.")
		})
		if i >= 0 && a.Size >= PageSize && a.Live > 0 {
			amount := large[a.Stack[i].Function]
			amount.add(amountOf(&a, a.Live))
			large[a.Stack[i].Function] = amount
		}
	}
	return large
}
