// Package waiters is what the features that act on waiting goroutines share: a safe moment to move
// one, more fields of a g, and the memory that the heap must leave for them to wake.
//
// Its words:
//
//	scan bit  Go's lock on a goroutine's stack, which is a bit of its status.
//	pin       To take the scan bit of a goroutine that waits, so that it can't run or be moved by another.
//	annex     The fields of a g that don't fit at its end.
//	owed      Memory that has been saved, and that the program may need back at any moment.
package waiters
