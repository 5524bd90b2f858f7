package inputs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// allocatedBy counts garbage too, so it is an upper bound on the memory that work holds.
func allocatedBy(work func()) int {
	before := allocated()
	work()
	return int(allocated() - before)
}

// inlinedRecording returns a recording that is full of events of a kind. Each has 100 places
// in its call stack, and each of those stands for so many frames.
func inlinedRecording(size int, kind layout.Kind, frames int) []byte {
	words := make([]uint64, layout.HeadWords)
	block := func(blockType, length int) []uint64 {
		words = append(words, make([]uint64, length)...)
		added := words[len(words)-length:]
		added[layout.BlockShape] = uint64(length<<8 | blockType)
		return added
	}
	const location = layout.HeadWords * layout.WordSize
	block(layout.TypeLocation, layout.LocationLines+frames*layout.WordsPerLine)
	for len(words)*layout.WordSize < size {
		event := block(layout.TypeEvent, layout.EventFrames+100)
		event[layout.EventKind], event[layout.EventCount] = uint64(kind), 1
		for i := layout.EventFrames; i < len(event); i++ {
			event[i] = 1<<32 | location
		}
	}
	words[layout.HeadVersion], words[layout.HeadUsed] = layout.Version, uint64(len(words)*layout.WordSize)
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	copy(data, layout.Magic)
	return data
}

func TestInliningCannotSwellARecording(t *testing.T) {
	const size = 256 << 10
	read(t, write(t, t.TempDir(), "input", inlinedRecording(size, layout.StackGrowth, 3)))
	read(t, write(t, t.TempDir(), "input", inlinedRecording(size, layout.SliceGrowth, 3)))
	refuses(t, "damaged", write(t, t.TempDir(), "input", inlinedRecording(size, layout.StackGrowth, 200)))
}

func TestWhatIsTooLargeIsRefusedInUnderAGibibyte(t *testing.T) {
	// Members of a gzip file unzip one after another. These make 4 GiB of empty samples.
	samples := bytes.Repeat([]byte("\x12\x00"), 512<<10)
	bomb := bytes.Repeat(zipped(samples), 4<<10)
	huge := write(t, t.TempDir(), "huge", samples)
	if err := os.Truncate(huge, 4<<30); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/announced" {
			w.Header().Set("Content-Length", "4294967296")
		}
		for {
			if _, err := w.Write(samples); err != nil {
				return
			}
		}
	}))
	defer server.Close()

	const atOnce, gibibyte = 4 << 20, 1 << 30
	for _, c := range []struct {
		input, refusal string
		mostBytes      int
	}{
		{huge, "size limit of 512 MiB", atOnce},
		{server.URL + "/announced", "size limit of 512 MiB", atOnce},
		{server.URL + "/endless", "size limit of 512 MiB", gibibyte},
		{write(t, t.TempDir(), "bomb", bomb), "size limit of 512 MiB", gibibyte},
		{write(t, t.TempDir(), "nested", zipped(bomb)), "zipped twice", atOnce},
	} {
		if allocated := allocatedBy(func() { refuses(t, c.refusal, c.input) }); allocated > c.mostBytes {
			t.Errorf("%s took %d bytes to refuse, want at most %d", c.input, allocated, c.mostBytes)
		}
		runtime.GC()
	}
}

func TestWhatAParserSwellsIsRefused(t *testing.T) {
	const size, limit = 256 << 10, 8 << 20
	filled := func(start, unit, end string) []byte {
		return []byte(start + strings.Repeat(unit, size/len(unit)) + end)
	}
	const report = `{"version": 1, "source": "recordings", "findings": [`
	for _, c := range []struct {
		name string
		data []byte
		want error
	}{
		{"empty samples", filled(string(cpuProfileOf("cpu", "main.main")), "\x12\x00", ""), errSwells},
		{"empty findings", filled(report, "{},", "{}]}"), errSwells},
		{"as many spaces", filled(report, " ", "]}"), nil},
	} {
		var parser sync.WaitGroup
		parser.Add(1)
		err := withinMemory(limit, len(c.data), func() error {
			defer parser.Done()
			return new(Reader).add(c.data, true)
		})
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
		parser.Wait() // or what it allocates would count against the next
	}
}

func TestAParserIsNotWaitedForOnceItHasSwollen(t *testing.T) {
	stuck := make(chan []byte)
	err := withinMemory(1<<20, 0, func() error {
		stuck <- make([]byte, 2<<20)
		return nil
	})
	<-stuck
	equal(t, "refused", errors.Is(err, errSwells), true)
}

func TestTheMemoryLimitFollowsTheSizeAsStored(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	equal(t, "for a small input", memoryLimit(2<<20, 2<<20), 768<<20)
	equal(t, "for a bomb that is large as stored", memoryLimit(10<<20, 500<<20), 768<<20)
	equal(t, "for a large profile", memoryLimit(10<<20, 100<<20), 3000<<20)
	equal(t, "for the largest input", memoryLimit(fetch.SizeLimit, fetch.SizeLimit), 4<<30)
	debug.SetMemoryLimit(100 << 20)
	equal(t, "under a low GOMEMLIMIT", memoryLimit(0, 0), 768<<20)
	debug.SetMemoryLimit(8 << 30)
	equal(t, "under a high GOMEMLIMIT", memoryLimit(0, 0), 8<<30)

	small := zipped([]byte("{" + strings.Repeat(" ", 1<<20)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = w.Write(small)
	}))
	defer server.Close()
	for _, input := range []string{write(t, t.TempDir(), "small", small), server.URL + "/small"} {
		if _, stored, err := fetch.Load(input, accept, io.Discard); err != nil || stored != int64(len(small)) {
			t.Errorf("%s is stored in %d bytes, with the error %v, want %d", input, stored, err, len(small))
		}
	}
}

func TestAForeignFileIsRefusedByItsStart(t *testing.T) {
	const size = 16 << 20
	for _, start := range []string{"\x7fELF\x02", "MZ", "<!doctype html>", "\x00"} {
		data := append([]byte(start), make([]byte, size)...)
		for _, contents := range [][]byte{data, zipped(data)} {
			path := write(t, t.TempDir(), "input", contents)
			allocated := allocatedBy(func() { refuses(t, "not a recording or a CPU profile", path) })
			if allocated > size/16 {
				t.Errorf("a file that starts with %q took %d bytes to refuse", start, allocated)
			}
		}
	}
}
