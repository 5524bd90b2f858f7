// Fanout does what many servers do: it gives each piece of work a goroutine.
// It runs the same work twice, with presize's sizing off and on, and shows what
// changed.
//
//	go run ./cmd/presize run ./examples/fanout
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

const requests, fanOut = 20000, 8

type order struct {
	Customer string
	Items    []struct {
		SKU   string
		Count int
	}
}

func handle() {
	var o order
	if err := json.Unmarshal([]byte(`{"Customer":"acme","Items":[{"SKU":"bolt","Count":12}]}`), &o); err != nil {
		log.Fatal(err)
	}
	if _, err := json.Marshal(o); err != nil {
		log.Fatal(err)
	}
}

// work returns how many goroutines had their stack copied, which shows in the
// address of a local variable.
func work() int64 {
	var copied atomic.Int64
	for range requests {
		var wg sync.WaitGroup
		for range fanOut {
			wg.Go(func() {
				var local byte
				before := uintptr(unsafe.Pointer(&local))
				handle()
				if uintptr(unsafe.Pointer(&local)) != before {
					copied.Add(1)
				}
			})
		}
		wg.Wait()
	}
	return copied.Load()
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "work" {
		fmt.Println(work())
		return
	}
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d goroutines, each a small JSON round trip\n\n", requests*fanOut)
	fmt.Printf("%-12s %14s %10s\n", "", "stacks copied", "CPU time")
	for _, arm := range []struct{ name, settings string }{{"sizing off", "off"}, {"sizing on", "off=0"}} {
		cmd := exec.Command(self, "work")
		cmd.Env = append(os.Environ(), "PRESIZE="+arm.settings)
		cmd.Stderr = os.Stderr
		copied, err := cmd.Output()
		if err != nil {
			log.Fatal(err)
		}
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		fmt.Printf("%-12s %14s %10v\n", arm.name, strings.TrimSpace(string(copied)), cpu.Round(time.Millisecond))
	}
}
