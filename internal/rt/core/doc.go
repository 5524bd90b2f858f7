// Package core is what the features of the patch share: the settings, the budget, the memory
// limit, moves of waiting goroutines, background work, and early collections. It also names presize
// at the end of a crash report and, if asked to, in runtime.Version.
//
// Its words:
//
//	hook          A function that edits.go has Go's own source call.
//	budget        The most memory that stacks may hold beyond what stock Go would.
//	charge        To take bytes from the budget. A refund gives them back.
//	memory limit  GOMEMLIMIT or debug.SetMemoryLimit, or the cgroup's limit if less.
//	owed          Memory that has been saved, and that the program may need back at any moment.
//	scan bit      Go's lock on a goroutine's stack, which is a bit of its status.
//	helper        Go's goroutine for timed collections, which does presize's background work too.
//	harsh mode    For tests: every feature acts at every chance.
//
// In every feature, a hook runs on the system stack unless its comment says
// otherwise. There it must not allocate, write a pointer or throw. If it is given a
// goroutine, its caller owns that goroutine's stack.
package core
