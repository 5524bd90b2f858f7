// Package core is what all features of the patch share: the settings, the budget and the memory
// limit. It also names presize at the end of a crash report and, if asked to, in runtime.Version.
//
// Its words:
//
//	hook          A function that edits.go has Go's own source call.
//	budget        The most memory that presize's own pool of stacks may have.
//	memory limit  GOMEMLIMIT or debug.SetMemoryLimit, or the cgroup's limit if less.
//
// In every feature, a hook runs on the system stack unless its comment says otherwise. There it
// must not allocate or write a pointer. If it is given a goroutine, its caller owns that
// goroutine's stack.
package core
