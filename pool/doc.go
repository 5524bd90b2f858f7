// Package pool reuses objects, byte slices and buffers, and keeps no more of them
// than are in demand.
//
//   - [Objects] is a typed [sync.Pool].
//   - [Slices] is for bytes whose number is known beforehand.
//   - [Buffers] is for bytes whose number is not.
//
// The zero value of each is ready, and safe for concurrent use. Set its fields
// before the first use, and don't copy it afterwards. Give each kind of work a pool
// of its own.
//
// An idle array of over 16 KiB is reused until the next garbage collection, which
// frees it. While such arrays are in demand, the last three of up to 1 MiB last one
// collection more. Anything else is freed by the second collection that finds it idle.
//
// # Words
//
//   - An array is the memory behind a slice or buffer. It is idle while its pool has it.
//   - A class is a capacity that is pooled: a power of two, from 64 bytes to 64 MiB. A
//     buffer's need is the smallest class that would have held it at its longest.
//   - The start is the class that a pool has learnt to give a new buffer.
//   - The jump is the class that a buffer moves to on outgrowing the start. It is used only
//     while there is confidence in it, which each buffer that ends there adds to.
//   - A sample is a Put that the pool learns from, which is about one in 32.
//   - A review is the slow part of a Put, which learns and gives up the arrays not worth keeping.
//   - A turn is one owner's time with an array, and a [Loan] stands for it.
//   - A mark and a canary are words that the drop-in writes into an array. The mark says that
//     it is idle. The first canary left intact is its high-water mark: a bound on how far it
//     was written.
//
// # When not to pool
//
// Don't pool what the compiler keeps on the stack, what is smaller than about 64
// bytes, what one goroutine can simply keep and reuse, or what has no single owner
// who knows when it is done. Pool only where a profile shows the allocation.
//
// # Finding misuse
//
// Nothing may be used after Put, nor any view of it. Under the build tag pooldebug,
// nothing is reused and released bytes are overwritten with 0xDB. A second Put, or
// a use of a released Buffer, panics with the places of both calls. A write to released
// bytes or to a released object panics at a later Get or Put.
package pool

import "github.com/presize-dev/presize/pool/internal/tally"

// Stats is what a pool has done so far. For [Slices] and [Buffers], Hits may be short
// by up to 48 for each array or buffer, since each counts its own hits and adds them to
// the pool's in batches.
type Stats struct {
	Hits   uint64 // Gets, and growths of a buffer, that reused memory
	Misses uint64 // those that allocated
	Drops  uint64 // Puts that kept nothing: refused, repeated, or over 64 MiB

	// StartSize is the capacity that a buffer starts with, and JumpSize the one that
	// it moves to on outgrowing that. It is 0 while buffers end at no one size.
	StartSize, JumpSize int
}

func statsOf(t *tally.Tally) Stats {
	return Stats{Hits: t.Hits(), Misses: t.Misses.Load(), Drops: t.Drops.Load()}
}
