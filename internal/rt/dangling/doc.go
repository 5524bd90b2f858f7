// Package dangling keeps hidden pointers harmless when stacks are moved and freed.
//
// Go assumes that only a goroutine's own frames, and its records in the runtime, point into
// its stack, and only at frames that are live. Code that hides a pointer from escape analysis
// breaks that. A strings.Builder holds its own address, so one that is returned by value
// points at a dead frame, and takes that pointer wherever it is copied. Nothing reads through
// it, but the collector crashes if it finds the pointer aimed at free memory of the heap.
// Stock Go gets away with this because it seldom moves the stack of a goroutine that waits.
//
// Its words:
//
//	hidden pointer  A pointer into a stack that escape analysis doesn't know of.
//	depth           How far an address is below the top of its stack. A move keeps it.
//	placeholder     What a hidden pointer becomes while the stack is too small for its depth.
//	span            The pages that Go takes from the heap for one large stack or a few small.
//	vacated         Left by a move to a smaller stack, which is one that presize may have chosen.
//	hold            To keep an empty span for stacks, and not give it back to the heap.
//
// A hidden pointer that is on its own stack moves with it. If it is too deep for the new
// stack, it becomes a placeholder, which points into a static array and so keeps its depth.
// The first move to a stack that is large enough turns it back. No frame can be at that depth
// sooner, so a program that compares the pointer with an address gets stock Go's answer.
//
// A hidden pointer anywhere else is never moved. The collector ignores a pointer into a span
// of stacks, so the cure is to hold the span. Marking notes which parts of each span it finds
// pointers to, and an empty span goes back to the heap by these rules:
//
//   - One with a vacated part is held for as long as each collection finds a pointer to that
//     part. Stock Go would have kept that stack, so this takes no budget.
//   - Any other was emptied by goroutines that exited or grew, and stock Go frees those stacks
//     too. It is held until a collection finds no pointer to it, while a small share of the
//     budget lasts. That makes up for stock Go's luck: its smaller stacks share their spans,
//     and so are seldom the last to leave one.
package dangling
