// Alone does one kind of work that needs no network. Package control says how it is driven.
package main

import (
	"flag"
	"log"

	"github.com/presize-dev/presize/bench/idlework/control"
)

// works take the number of goroutines or entries.
var works = map[string]func(n int) error{
	"heartbeat":  heartbeat,
	"wakeall":    wakeAll,
	"wakeone":    wakeOneAtATime,
	"sleepers":   sleepBesideTickers,
	"nothing":    func(int) error { return rest() },
	"mapdeletes": deleteMost,
	"refill":     refill,
	"burst":      burst,
}

func main() {
	log.SetFlags(0)
	count := flag.Int("n", 1000, "goroutines or entries")
	flag.Parse()
	work, ok := works[flag.Arg(0)]
	if !ok {
		log.Fatalf("unknown work %q", flag.Arg(0))
	}
	if err := work(*count); err != nil {
		log.Fatalf("%s: %v", flag.Arg(0), err)
	}
}

// rest leaves the program alone until the benchmark ends it.
func rest() error { return control.Attend(0, control.HeapBytes) }
