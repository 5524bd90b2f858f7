//go:build linux

// Package usage lets a program use memory, and tells it what it has used by the kernel's accounts.
// Go's own metrics would not do, since they are kept by the runtime that is under test.
package usage

import (
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"
)

// Memory is the most that a process has had, in bytes.
type Memory struct {
	Resident  int
	Data      int // what ulimit -d counts
	Addresses int // what ulimit -v counts
}

// Peak returns this process's. The kernel keeps no peak of Data, but Go never unmaps its heap.
func Peak() Memory {
	text, err := os.ReadFile("/proc/self/status")
	if err != nil {
		log.Fatal(err)
	}
	field := func(name string) int {
		_, value, _ := strings.Cut(string(text), "\n"+name+":")
		var kib int
		if _, err := fmt.Sscan(value, &kib); err != nil {
			log.Fatalf("reading %s: %v", name, err)
		}
		return kib << 10
	}
	return Memory{Resident: field("VmHWM"), Data: field("VmData"), Addresses: field("VmPeak")}
}

// Faulted returns the bytes of all the pages that this process has had to fault in while work ran.
func Faulted(work func()) int {
	before := faults()
	work()
	return (faults() - before) * os.Getpagesize()
}

func faults() int {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		log.Fatal(err)
	}
	return int(used.Minflt)
}
