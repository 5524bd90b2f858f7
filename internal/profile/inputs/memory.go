package inputs

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

var errSwells = errors.New("it takes too much memory to read")

// memoryLimit is the most that an input may take, by its size as stored and as unzipped. A bomb
// is small as stored, and a real input that needs much memory is not.
func memoryLimit(stored, unzipped int64) int64 {
	const (
		// A real profile unzips to under 10 times its size, and reading it takes about 30 times that.
		perByte = 300

		// What unzips to more than this many times its size is taken for a bomb, however large it is.
		bombRatio = 30

		// This keeps the refusal of a bomb under 1 GiB. The rest is for the program itself, and
		// for what a parser allocates before it is noticed.
		least = 768 << 20

		// This holds any report, and a profile of about two million different call stacks.
		most = 4 << 30
	)
	limit := min(max(perByte*stored, least), most)
	if unzipped > bombRatio*stored {
		limit = least
	}
	if chosen := debug.SetMemoryLimit(-1); chosen != math.MaxInt64 {
		return max(limit, chosen)
	}
	return limit
}

// withinMemory runs parse on an input of some size, and gives up on it once the two take
// more than limit. The size limit can't do that alone, since pprof's parser and encoding/json
// both make over 100 bytes of an empty element that takes two or three.
//
// Garbage counts too, so the verdict doesn't depend on when the collector runs. Neither
// library can be interrupted, so after errSwells parse may still be running, and the
// command must end.
func withinMemory(limit int64, size int, parse func() error) error {
	most := allocated() + limit - int64(size)
	done := make(chan error, 1)
	go func() { done <- parse() }()
	for allocated() <= most {
		select {
		case err := <-done:
			if allocated() <= most {
				return err
			}
		case <-time.After(time.Millisecond):
		}
	}
	return fmt.Errorf("%w, over %d MiB: if you trust it, set GOMEMLIMIT to allow more", errSwells, limit>>20)
}

// allocated returns the bytes that the process has allocated so far.
func allocated() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
