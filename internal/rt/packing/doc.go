// Package packing makes goroutines that wait for a long time share stacks.
//
// Go halves a stack only when under a quarter of it is in use, and never below 2 KiB.
// Nothing runs on a waiting goroutine's stack, so it needs only the bytes of its frames:
// no guard, and no power of two.
//
// Its words:
//
//	sleeper       A goroutine that has waited for about a second.
//	delay         How long it must wait to be packed. That is the same second, or a tenth of it after a long sleep.
//	backoff       How often its delay has been tripled, since it woke soon after being packed.
//	tick          The time at which its wait began, in coarse steps.
//	stock size    The stack that stock Go would have for a sleeper now. Each collection
//	              halves it as Go would, and the sleeper wakes on a stack of that size.
//	final size    The stock size once that halving has come to an end. Recordings count from it.
//	shared stack  An ordinary stack from the runtime's pool, which holds several sleepers.
//	              It is open while a P is still giving out its slots.
//	slot          One sleeper's part of it.
//	sparse        Said of a shared stack, or of its span, that is half empty.
//	pack, unpack  To move a goroutine to a slot, and back to a stack of its own.
//	tidy          To move sleepers out of sparse stacks.
//	layout        Which words of a goroutine's frames are pointers.
//	passed over   Said of a sleeper that has been looked at, and not packed.
//
// A goroutine is packed by a survey or a collection that finds it asleep. So however many messages
// come within its delay of each other, they cost one move out of a slot and one back.
//
// A shared stack of 4 KiB:
//
//	hi  +--------------------+
//	    | a sleeper's frames |  its stack.hi down to its stack.lo
//	    +--------------------+
//	    | one that has woken |  not used again
//	    +--------------------+
//	    | a sleeper's frames |
//	    +--------------------+
//	    | not yet given out  |
//	    +--------------------+
//	    | bytes in use       |  whoever takes this to zero frees the stack
//	lo  +--------------------+
//
// A shared stack is never larger than the stock size of any sleeper in it, and a collection that
// halves that size moves the sleeper. So even with one sleeper left, a shared stack takes no more
// than stock Go would, in whatever order they wake.
// Collections and surveys tidy the sparse ones. A collection also packs a goroutine that has woken and is
// left in a sparse span, at most once for each sleep. What is saved is owed, so under a
// memory limit the heap does not take it.
//
// Every move is Go's own copystack, under the goroutine's scan bit, at a moment when Go could
// have shrunk the stack. Only its last step differs, which layout.go has.
// internal/rt/README.md says why that is enough.
package packing
