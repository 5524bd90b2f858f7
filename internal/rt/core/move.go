package core

// CopyInto makes this thread's next copystack move to the memory from lo to hi, and
// not to a new stack.
//
//runtime:systemstack
func CopyInto(lo, hi uintptr) { getg().m.presizeCopyTarget = stack{lo, hi} }

// NewStack stands in for stackalloc in copystack.
//
//runtime:systemstack
//runtime:nowritebarrier
func NewStack(size uint32) stack {
	mp := getg().m
	target := mp.presizeCopyTarget
	if target.lo == 0 {
		return stackalloc(size)
	}
	if target.hi-target.lo != uintptr(size) {
		throw("presize: a stack is being copied to memory of another size")
	}
	mp.presizeCopyTarget = stack{}
	return target
}

// StacksMustBeStock reports whether GODEBUG needs each stack to be just as stackalloc made it. With
// efence a stack has pages of its own, and traceallocfree follows a stack by its address and size.
func StacksMustBeStock() bool { return debug.efence != 0 || debug.traceallocfree.Load() != 0 }
