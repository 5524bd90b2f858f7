package main

import (
	"slices"
	"sync"
	"unsafe"
)

// A node has a pointer, as most objects do, so the allocator must describe it to the collector.
type node[A any] struct {
	_    *node[A]
	data A
}

func nodesOf[A any]() []timing {
	size := int(unsafe.Sizeof(node[A]{}))
	pool := sync.Pool{New: func() any { return new(node[A]) }}
	return []timing{
		{Name: "heap", Size: size, run: func(mark byte) byte {
			escaped = bytesOf(&new(node[A]).data)
			return carry(escaped, mark)
		}},
		{Name: "stack", Size: size, run: func(mark byte) byte { return carry(bytesOf(&new(node[A]).data), mark) }},
		{Name: "pool", Size: size, run: func(mark byte) byte {
			n := pool.Get().(*node[A])
			*n = node[A]{}
			mark = carry(bytesOf(&n.data), mark)
			pool.Put(n)
			return mark
		}},
	}
}

func nodeCases() []timing {
	const word = unsafe.Sizeof(uintptr(0))
	return slices.Concat(nodesOf[[16 - word]byte](), nodesOf[[32 - word]byte](), nodesOf[[64 - word]byte](),
		nodesOf[[128 - word]byte](), nodesOf[[512 - word]byte](), nodesOf[[kib - word]byte]())
}
