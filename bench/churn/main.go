// Churn spends most of its time in marking the same small heap over and over.
package main

import "runtime"

type node struct{ _ *node }

var garbage []byte

func main() {
	live := make([]*node, 100_000)
	for i := range live {
		live[i] = new(node)
	}
	for range 100_000 {
		garbage = make([]byte, 4<<10)
	}
	runtime.KeepAlive(live)
	runtime.KeepAlive(garbage)
}
