// Package observe records and traces growth. It changes no size.
// With record and trace both off, each of its hooks costs a load and a branch.
//
// Its words, beside those of packages layout, core and packing:
//
//	regrowth     A container's move to more memory. Its first allocation is not one.
//	sample       An object that Go's heap profiler has picked, and follows until it is freed.
//	arena        The memory that holds the recording. With record=DIR it is a mapped file.
//	chunk        A part of the arena that is made ready for use at one time.
//	crowded      Said of an arena that has only a quarter left, which is kept for short call stacks.
//	overflow     The event, with no call stack, that counts those that a full arena can't take.
//	snapshot     A copy of the recording, for the program to serve.
//	fingerprint  A hash of a call stack, by which its block is found.
//	rank         The power of two that a size rounds up to, as an exponent.
//	timer        The time at which a growth began, and a tag that shows if it was interrupted.
//	trace        A line on standard error for each change in a stack.
//
// Most of what it sees comes from its own hooks in Go's source. The other features tell
// it the rest, through the functions in entry.go, and know nothing else of it.
//
// Recording must never harm the program. It keeps no descriptor open, since a program
// may close or reuse any. It survives the loss of its file, and it counts against the
// memory limit only as the arena fills.
package observe
