// Package heap gives a small heap headroom, while it is collected so often that this pays.
// Go collects at 4 MiB, or twice what is live, which can be a hundred times a second.
//
// Its words:
//
//	stock goal  The size of heap at which GOGC has a collection end.
//	headroom    What may be allocated beyond the live heap, if the stock goal allows less.
//	cycle       One collection, and the time since the one before.
//	cost        The time that a collection takes. It depends on what is live.
//	rate        How fast the program allocates.
//	record      What the runtime keeps, outside the heap, for a finalizer, a cleanup or a
//	            weak pointer. Go calls it a special.
//	lingering   Said of garbage that a record keeps in the heap past its own cycle.
//
// The headroom is rate × cost ÷ the share of one CPU that collecting may take. Neither factor
// depends on the result, so there is no loop to oscillate. The pacer takes the lower of the
// raised goal and the memory limit's, as it always does.
package heap
