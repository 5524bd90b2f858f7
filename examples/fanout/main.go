// Fanout does what many servers do: it gives each piece of work a goroutine.
//
//	go run ./cmd/presize compare run ./examples/fanout
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"unsafe"
)

const requests, fanOut = 2500, 8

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

func main() {
	var copied atomic.Int64
	for range requests {
		var wg sync.WaitGroup
		for range fanOut {
			wg.Go(func() {
				// A local variable moves when its stack is copied.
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
	fmt.Printf("%d of %d goroutines had their stack copied\n", copied.Load(), requests*fanOut)
}
