package waiters

import "sync/atomic"

// A goroutine that was packed may need its stack again at any moment. Under a memory
// limit the heap must leave room for that, since a collection would come too late.
//
// A waking goroutine first takes any free stack of its size in the runtime's pool. That memory
// counts against the limit already. To count it twice would make the program collect more often
// than in stock Go, so it is subtracted, size by size.

// owedBySize has the bytes for each size of stack in the pool, and last for all larger ones. It is
// negative where the pool has more free stacks than are owed.
var owedBySize [_NumStackOrders + 1]atomic.Int64

// Owe adds to the bytes that are owed in stacks of a size.
func Owe(stackSize uintptr, bytes int64) {
	order := 0
	for order < _NumStackOrders && fixedStack<<order < stackSize {
		order++
	}
	owedBySize[order].Add(bytes)
}

// Owed returns the memory that the program would gain if all of its sleepers woke. It runs on any stack.
func Owed() (bytes uint64) {
	for order := range owedBySize {
		bytes += uint64(max(owedBySize[order].Load(), 0))
	}
	return bytes
}
