//go:build linux

// Package cases has small programs that each did worse under an earlier default than in stock Go.
package cases

import (
	"flag"
	"time"
	"unsafe"
)

const mib = 1 << 20

// pause is the test's to choose, since some cases have a quick form and a whole one.
var pause = flag.Duration("pause", 0, "how long a case waits, each time that it does")

func sleep() { time.Sleep(*pause) }

// addressOf doesn't make its argument escape, so it shows where a local is.
func addressOf[T any](local *T) uintptr { return uintptr(unsafe.Pointer(local)) }

// check ends the program at an error, which is never what a case is about.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
