// Package hooks is the code that presize adds to the runtime. Package rtpatch
// splices in the calls to its exported names, and compiles its files as part of
// package runtime, with "presize" before each top-level name.
//
// Unless its comment says otherwise, a function here runs on the system stack,
// owns the stack of the goroutine that it is given, and must not allocate,
// write a pointer or throw.
//
// Two ideas carry the rest.
//
// A stack can have a reserve: memory below stack.lo that the runtime doesn't
// know of. The goroutine reaches its limit where a smaller stack would end, and
// Grow then lowers the limit instead of copying. That measures what a goroutine
// needs at almost no cost. The runtime must never free or copy a stack that
// has a reserve, so every path to stackfree and copystack passes through a hook
// that reveals it first. Package rtpatch refuses a runtime with any other path.
//
// A stack can be leased: charged to the budget, whole, because it is larger
// than its goroutine has been seen to need. Cached stacks are leased too, so a
// stack moves between a cache and a goroutine with no shared write.
package hooks
