// Package sizing decides how large a stack should be. It holds the policies,
// as pure functions, and the table of what each site has taught.
//
// It is compiled into the runtime, where it runs on the system stack: nothing
// here may allocate, lock or write a pointer. Its only import is sync/atomic,
// which the runtime's own atomics replace.
package sizing

// A Class is a stack size: 1 KiB << Class, from 2 KiB to 32 MiB. Zero is none.
type Class uint8

const (
	classBits = 4

	// LargestClass is the largest size that can be learnt.
	LargestClass Class = 1<<classBits - 1
)

// ClassOf returns the largest class of at most size bytes.
func ClassOf(size uint64) Class {
	c := Class(0)
	for c < LargestClass && size >= 2048<<c {
		c++
	}
	return c
}

// Size returns the class in bytes. That of no class is below any stack's.
func (c Class) Size() uintptr {
	return 1024 << (c & LargestClass)
}

// Fit returns the smallest power of two, from floor up, that holds need bytes.
// floor is a power of two.
func Fit(need, floor uintptr) uintptr {
	size := floor
	for size < need {
		size *= 2
	}
	return size
}
