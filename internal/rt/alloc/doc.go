// Package alloc makes small allocations and stack walks cheaper, and takes no more of the heap.
//
// For each small object, Go pins the thread, finds a free place in a span, clears it, writes its
// pointer bits, and during a collection marks it and charges for it. Most of that can be done
// once for many objects.
//
// Its words:
//
//	span class    A size of object, with or without pointers. Each P has a span for each.
//	window        The 64 objects of a span that one word of its bitmaps covers.
//	batch         Free objects of one window, which a P has claimed and made ready.
//	fill          To claim a batch. To Go, its objects are then allocated: they are zero,
//	              have no stale pointer bits, and are marked and paid for if a collection is marking.
//	release       To give a batch's unused objects back to their span.
//	fast path     Taking an object from a batch, in Go's own entry points, with no call.
//	Go's path     All that follows the fast path in those functions, which is as it was.
//	pointer bits  The bitmap in a span that tells the collector which words are pointers.
//
// Whatever is rare takes Go's path: an empty batch, a sample for the heap profile, and a type
// whose pointer mask is made on demand. So Go's own code still refills spans, assists the
// collector, starts collections and takes samples, with the call stacks that it has in stock Go.
// While a span has a batch, its allocCache is zero, which sends Go's path to nextFree. There it is
// given the batch's next object. The two paths also share the tiny block, the countdown to the
// next sample and the count of bytes to scan, and follow the same rules for them.
//
// The fast path does not pin the thread. The runtime's code is preempted only where a function
// checks its stack, and none on the fast path does.
//
// A batch never outlives a phase of the collector, or its P's hold on the span. So the
// sweeper, the statistics and heap dumps see spans just as stock Go would have left them.
// docs/safety.md has the rest of the argument.
//
// Two smaller parts need no batches: a cache of the lookups that a stack walk makes, and
// prefetches for the collector and the sweeper, here and in package marks.
package alloc
