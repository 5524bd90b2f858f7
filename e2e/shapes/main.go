// Shapes has ways of growing that can be counted by hand, or that have been seen
// in the wild, for the tests of recording and reporting.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"time"
)

var shapes = map[string]func(){
	"counted": counted, "requests": requests, "wrappers": wrappers, "switch": typeSwitch, "relays": relays,
	"pregrow": preGrow, "swing": swing, "queue": queue, "mixed": mixed, "manystacks": manyStacks, "serve": serve,

	"queued":   queued,
	"heap":     heapUse,
	"parallel": parallel,
	"quiet": func() {
		for start := time.Now(); time.Since(start) < 50*time.Millisecond; {
			runtime.Gosched()
		}
	},
	"panic":      func() { counted(); panic("on purpose") },
	"deadlock":   func() { select {} },
	"goroutines": func() { fmt.Println(runtime.NumGoroutine()) },
}

func main() {
	// A collection would shrink stacks, and adapt their starting size.
	debug.SetGCPercent(-1)
	if len(os.Args) > 2 {
		file, err := os.Create(os.Args[2])
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}
	shapes[os.Args[1]]()
}

// serve prints its address once it has done the counted work, and never ends.
func serve() {
	counted()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
