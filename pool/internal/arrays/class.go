package arrays

import (
	"fmt"
	"math"
	"math/bits"
)

// A Class is a power of two of bytes, by its exponent.
type Class int

// The classes that are pooled.
const (
	// Less than 64 bytes is as cheap to allocate as to pool.
	Smallest Class = 6

	// Up to 16 KiB, idle arrays are held strongly, and outlast one collection. A weak pointer
	// would cost much beside filling one, and a surplus of them takes little memory.
	LargestStrong Class = 14

	// Above 64 MiB, rounding up to a power of two would waste too much.
	Largest Class = 26
)

// Size returns the bytes in a class.
func (c Class) Size() int { return 1 << c }

// Fitting returns the smallest class that holds size bytes. It may be above Largest.
func Fitting(size int) Class {
	return Class(bits.Len(uint(max(size, Smallest.Size()) - 1)))
}

// Within returns the largest class that a capacity holds. It may be below Smallest.
func Within(capacity int) Class { return Class(bits.Len(uint(capacity)) - 1) }

// Asking for more than this is a bug. It would end the program, where a panic can
// be recovered and says why.
const absurd = min(1<<36, math.MaxInt/2)

// CheckSize panics if size is negative, or is absurd once it is added to onTopOf.
func CheckSize(size, onTopOf int) {
	if size < 0 || size > absurd-onTopOf {
		panic(badSize(size))
	}
}

type badSize int

func (size badSize) Error() string {
	return fmt.Sprintf("pool: a size of %d bytes is out of range", int(size))
}
