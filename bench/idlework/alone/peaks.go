package main

import (
	"bytes"
	"flag"
	"fmt"
	"runtime"
	"sync"
	"time"
)

var (
	hold   = flag.Duration("hold", 2*time.Second, "for burst: how long the requests are held up")
	cycles = flag.Int("cycles", 10, "for refill: how often the map is filled once it is warm")
)

// records is global so that it stays alive while the program rests.
var records = map[uint64][4]uint64{}

// fillAndDelete adds n entries, and deletes all but the last few.
func fillAndDelete(n, kept int) error {
	for key := range uint64(n) {
		records[key] = [4]uint64{key}
	}
	for key := range uint64(n - kept) {
		delete(records, key)
	}
	if len(records) != kept {
		return fmt.Errorf("the map has %d entries, and should have %d", len(records), kept)
	}
	return nil
}

// deleteMost keeps a thousandth of a map, as in golang/go#20135.
func deleteMost(n int) error {
	if err := fillAndDelete(n, n/1000); err != nil {
		return err
	}
	return rest()
}

// refill fills and drains one map again and again. It is run by package compare, so it
// prints a line in Go's benchmark format and ends.
func refill(n int) error {
	// These give the runtime the chance to see that the map is being reused.
	const warmingCycles = 3
	var warm, end runtime.MemStats
	var start time.Time
	for cycle := range warmingCycles + *cycles {
		if cycle == warmingCycles {
			runtime.ReadMemStats(&warm)
			start = time.Now()
		}
		if err := fillAndDelete(n, 0); err != nil {
			return err
		}
	}
	runtime.ReadMemStats(&end)
	fmt.Printf("BenchmarkRefill %d %d ns/op %.2f allocs/op\n", *cycles,
		time.Since(start).Nanoseconds()/int64(*cycles), float64(end.Mallocs-warm.Mallocs)/float64(*cycles))
	return nil
}

// burst has requests that each hold 400 KiB while they wait for something slow, as in
// golang/go#39779. All of it is garbage by the time that the program rests.
func burst(n int) error {
	const rowsEach, rowBytes = 400, 1024
	release := make(chan struct{})
	var requests sync.WaitGroup
	for range n {
		requests.Go(func() {
			rows := make([][]byte, rowsEach)
			for i := range rows {
				rows[i] = bytes.Repeat([]byte("x"), rowBytes)
			}
			<-release
			runtime.KeepAlive(rows)
		})
	}
	time.Sleep(*hold)
	close(release)
	requests.Wait()
	return rest()
}
