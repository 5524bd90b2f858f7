// Package dangling keeps hidden pointers harmless when packing moves a stack.
//
// Go assumes that only a goroutine's own frames, and its records in the runtime, point into
// its stack, and only at frames that are live. Code that hides a pointer from escape analysis
// breaks that. A strings.Builder holds its own address, so one that is returned by value
// points at a dead frame, and takes that pointer wherever it is copied. Nothing reads through
// it, but the collector crashes if it finds the pointer aimed at free memory of the heap.
// Stock Go gets away with this since it seldom moves the stack of a goroutine that waits,
// and such a stack keeps its neighbours' memory from the heap too.
//
// Its words:
//
//	hidden pointer  A pointer into a stack that escape analysis doesn't know of.
//	depth           How far an address is below the top of its stack. A move keeps it.
//	placeholder     What a hidden pointer becomes while its stack is too small for its depth.
//	span            The pages that Go takes from the heap for one large stack or a few small.
//	guarded         Said of a span that packing has moved a goroutine out of, or woken one in. Once
//	                anything has been packed, so is any span of small stacks that becomes empty.
//	hold            To keep the addresses of an empty span for stacks, and from the heap.
//	release         To give the memory of a held span back to the system.
//
// A hidden pointer that is on its own stack moves with it. If it is too deep for a slot, it
// becomes a placeholder, which points into a static array and so keeps its depth. Waking turns it
// back, so a program that compares the pointer with an address gets stock Go's answer.
//
// A hidden pointer anywhere else is never moved. But the collector ignores a pointer into a span
// of stacks. So a guarded span that becomes empty is held, until a collection has ended that found
// no pointer to it. Every other span goes back to the heap as in stock Go.
//
// A held span counts as free memory, and new stacks of its size use it first. Nothing else can, so
// whatever takes memory from the system first releases as much of the held spans.
package dangling
