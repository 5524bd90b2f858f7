//go:build unix

package scenario

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/presize-dev/presize/e2e/gauge"
)

// These scenarios do what a recording must put up with.

var dir = flag.String("dir", "", "the folder of the recording")

var sink []int

// fork grows a slice under a call stack of its own for each path, so that a recording grows.
//
//go:noinline
func fork(path, depth int) {
	switch {
	case depth == 0:
		sink = append(sink[:1:1], 1)
	case path%2 == 0:
		fork(path/2, depth-1)
	default:
		fork(path/2, depth-1)
	}
}

func makeCallStacks() {
	sink = make([]int, 1)
	for path := range 3000 {
		fork(path, 12)
	}
}

// ReuseDescriptors does as a daemon does, and gives the size of the files that it never wrote to.
var ReuseDescriptors = gauge.Define("descriptors", func() (r struct{ Written int }) {
	for fd := 3; fd < 64; fd++ {
		_ = syscall.Close(fd) // most are not open
	}
	var names []string
	for i := range 8 {
		names = append(names, filepath.Join(*dir, fmt.Sprint("own", i)))
		must(syscall.Open(names[i], syscall.O_CREAT|syscall.O_RDWR, 0o600))
	}
	makeCallStacks()
	for _, name := range names {
		r.Written += int(must(os.Stat(name)).Size())
	}
	return r
})

// CutRecording empties the recording's file, as log rotation might, and gives how many it cut.
var CutRecording = gauge.Define("cut", func() (r struct{ Cut int }) {
	for _, name := range must(filepath.Glob(filepath.Join(*dir, "*.presize"))) {
		must(0, os.Truncate(name, 0))
		r.Cut++
	}
	makeCallStacks()
	runtime.GC()
	return r
})

// CountedMemory gives the runtime's own memory, which counts against the memory limit.
var CountedMemory = gauge.Define("memory", func() (r struct{ Bytes int }) {
	r.Bytes = gauge.Metric("/memory/classes/other:bytes")
	return r
})
