// Package dangling keeps hidden pointers harmless when stacks are moved and freed.
//
// Go assumes that only a goroutine's own frames, and its records in the runtime, point into
// its stack, and only at frames that are live. Code that hides a pointer from escape analysis
// breaks that. A strings.Builder holds its own address, so one that is returned by value
// points at a dead frame, and takes that pointer wherever it is copied. Nothing reads through
// it, but the collector crashes if it finds the pointer aimed at free memory of the heap.
// Stock Go gets away with this by luck: it seldom moves the stack of a goroutine that waits,
// and such a stack keeps its neighbours' memory from the heap too. Any other layout has other luck.
//
// Its words:
//
//	hidden pointer  A pointer into a stack that escape analysis doesn't know of.
//	depth           How far an address is below the top of its stack. A move keeps it.
//	placeholder     What a hidden pointer becomes while the stack is too small for its depth.
//	span            The pages that Go takes from the heap for one large stack or a few small.
//	hold            To keep the addresses of an empty span for stacks, and from the heap.
//	release         To give the memory of a held span back to the system.
//	spare           The bytes that stacks have freed, and that stock Go would not have reused yet.
//
// A hidden pointer that is on its own stack moves with it. If it is too deep for the new
// stack, it becomes a placeholder, which points into a static array and so keeps its depth.
// The first move to a stack that is large enough turns it back. No frame can be at that depth
// sooner, so a program that compares the pointer with an address gets stock Go's answer.
//
// A hidden pointer anywhere else is never moved. But the collector ignores a pointer into a span
// of stacks. So one rule makes it harmless, whoever moved or freed the stack: a span is held
// until a collection has ended that found no pointer to it.
//
// A held span counts as free memory, as it would be in stock Go, and new stacks use it first.
// The heap can't use it, nor can stacks of another size. So as those take memory, held spans are
// released until little more than the spare bytes is resident. Go's scavenger releases held spans
// too, after the heap's own free pages.
package dangling
