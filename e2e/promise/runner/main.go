//go:build linux

// Runner runs the scenario that its command line names, and prints the result.
package main

import (
	"log"

	"golang.org/x/sys/unix"

	"github.com/presize-dev/presize/e2e/gauge"
	_ "github.com/presize-dev/presize/e2e/promise/cases"
	_ "github.com/presize-dev/presize/e2e/promise/plan"
)

func main() {
	// Whether the kernel has a huge page to spare would decide both memory and the count of faults.
	if err := unix.Prctl(unix.PR_SET_THP_DISABLE, 1, 0, 0, 0); err != nil {
		log.Fatal(err)
	}
	gauge.Main()
}
