package stacks

import "math/bits"

// A class is a stack size: 1 KiB << class, from 2 KiB to 32 MiB. Zero is none.
type class uint8

const (
	classBits = 4

	// largestClass is the largest size that can be learnt or leased.
	largestClass class = 1<<classBits - 1
)

// classOf returns the largest class of at most size bytes.
func classOf[Size uintptr | uint64](size Size) class {
	return min(class(bits.Len64(uint64(size)>>11)), largestClass)
}

// size returns the class in bytes. That of no class is below any stack's.
func (c class) size() uintptr {
	return 1024 << (c & largestClass)
}
