package inputs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"path"
	"runtime/debug"
	runtimepprof "runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/presize-dev/presize/internal/profile/model"
)

const connections, bufferSize = 40, 4 << 20 // so large that each buffer is all but sure to be sampled

func awaitMessage(conn net.Conn) { _, _ = bufio.NewReaderSize(conn, bufferSize).ReadByte() }

// holdConnections leaves goroutines of this process waiting to read, as a gateway has.
func holdConnections(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var readers sync.WaitGroup
	t.Cleanup(readers.Wait)
	for range connections {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		peer, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close(); peer.Close() })
		readers.Go(func() { awaitMessage(conn) })
	}
	for bytes.Count(ownProfile(t, "goroutine", 2), []byte("[IO wait]")) < connections {
		time.Sleep(10 * time.Millisecond)
	}
	debug.FreeOSMemory() // or what earlier tests have left would count as garbage
}

func ownProfile(t *testing.T, name string, form int) []byte {
	var data bytes.Buffer
	if err := runtimepprof.Lookup(name).WriteTo(&data, form); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// servePprof serves this process's memory, and a CPU profile of an idle one. Some routes may be missing.
func servePprof(t *testing.T, missing ...string) (url string, queries *sync.Map) {
	debug.FreeOSMemory() // or the heap profile would predate what earlier reports have allocated
	queries = new(sync.Map)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		queries.Store(name+"?"+r.URL.RawQuery, true)
		switch {
		case slices.Contains(missing, name):
			http.NotFound(w, r)
		case name == "presize" && r.URL.Query().Has("patched"):
			_, _ = io.WriteString(w, "off=0,stacks=1,"+r.URL.Query().Get("patched")+"\n")
		case name == "goroutine" && r.URL.Query().Has("page"):
			_, _ = io.WriteString(w, "<!doctype html>")
		case name == "profile":
			_, _ = w.Write(cpuProfileOf("cpu"))
		default:
			pprof.Index(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/debug/pprof/?seconds=1", queries
}

func checkGateway(t *testing.T, r *model.Report) {
	t.Helper()
	m := r.Memory
	if m == nil || len(m.Holding) == 0 || len(m.Sleeping) == 0 {
		t.Fatalf("the memory is %+v", m)
	}
	const ourLine = "github.com/presize-dev/presize/internal/profile/inputs.awaitMessage"
	equal(t, "who holds most", m.Holding[0].Function, ourLine)
	equal(t, "what it holds", m.Holding[0].Makers[0].Function, "bufio.NewReaderSize")
	equal(t, "where most sleep", m.Sleeping[0].Function, ourLine)
	equal(t, "how many sleep there", m.Sleeping[0].Goroutines, connections)
	equal(t, "on what", m.Sleeping[0].On, "the network")
	// Each is missed once in 3,000 times.
	if buffers := (m.IdleBuffers + bufferSize/2) / bufferSize; buffers < connections-3 || buffers > connections+1 {
		t.Errorf("there are %d idle buffers, want %d", buffers, connections)
	}
	if len(r.Advice) == 0 || !strings.Contains(r.Advice[0], "buffers=1") {
		t.Errorf("the advice is %q, want buffers=1 first", r.Advice)
	}
}

func TestAGateway(t *testing.T) {
	holdConnections(t)

	t.Run("by its URL", func(t *testing.T) {
		url, queries := servePprof(t)
		r := read(t, url+"&token=a+b")
		checkGateway(t, r)
		equal(t, "too few CPU samples", r.TooFewSamples, true)
		equal(t, "a prediction for the CPU", r.Savings.CPU, nil)
		var asked []string
		queries.Range(func(query, _ any) bool { asked = append(asked, query.(string)); return true })
		slices.Sort(asked)
		equal(t, "requests", strings.ReplaceAll(strings.Join(asked, " "), "token=a+b", "T"),
			"allocs?seconds=1&T goroutine?T heap?debug=1&T heap?T presize?T profile?seconds=1&T")
	})

	t.Run("by files", func(t *testing.T) {
		dir := t.TempDir()
		heap := write(t, dir, "heap", ownProfile(t, "heap", 0))
		allocs := write(t, dir, "allocs", ownProfile(t, "allocs", 0))
		reader := new(Reader)
		r, err := reader.Read([]string{
			heap, allocs, write(t, dir, "goroutine", ownProfile(t, "goroutine", 0)),
			write(t, dir, "mutex", ownProfile(t, "mutex", 0)), write(t, dir, "dump", ownProfile(t, "goroutine", 2)),
		})
		if err != nil {
			t.Fatal(err)
		}
		checkGateway(t, r)
		equal(t, "source", r.Source, model.FromMemoryProfiles)
		equal(t, "bytes, with two profiles of the same objects", r.Allocated.Bytes, read(t, allocs).Allocated.Bytes)
		if len(reader.Skipped) != 2 || !strings.Contains(reader.Skipped[0].Error(), "block or mutex") ||
			!strings.Contains(reader.Skipped[1].Error(), "without ?debug") {
			t.Errorf("the inputs that were skipped are %q", reader.Skipped)
		}
	})

	t.Run("that is patched, behind a proxy's page", func(t *testing.T) {
		url, _ := servePprof(t)
		equal(t, "savings", read(t, url+"&patched=pack=1,later=1,trim=1,buffers=1").Savings, model.Savings{})
		byDefault := read(t, url+"&patched=pack=0")
		checkGateway(t, byDefault)
		equal(t, "a prediction for packing", byDefault.Savings.Packing != nil, true)
		reader := &Reader{Progress: io.Discard}
		if _, err := reader.Read([]string{url + "&page"}); err != nil || !errors.Is(reader.Skipped[0], errNotAProfile) {
			t.Errorf("got %v, and the warnings %q", err, reader.Skipped)
		}
	})

	t.Run("without a route", func(t *testing.T) {
		url, _ := servePprof(t, "profile")
		reader := &Reader{Progress: io.Discard}
		r, err := reader.Read([]string{url})
		if err != nil {
			t.Fatal(err)
		}
		checkGateway(t, r)
		want := "the CPU profile of " + url + ": the server says 404 Not Found: 404 page not found"
		if len(reader.Skipped) != 1 || reader.Skipped[0].Error() != want {
			t.Errorf("got the warnings %q, want %q", reader.Skipped, want)
		}
	})
}

func TestAServerWithNoRouteIsAnError(t *testing.T) {
	url, _ := servePprof(t, "profile", "allocs", "heap", "goroutine")
	hostAndPort := strings.Split(url, "/")[2]
	_, err := (&Reader{Progress: io.Discard}).Read([]string{hostAndPort})
	if err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("got %v, want the server's refusal", err)
	}
}
