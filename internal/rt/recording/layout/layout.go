// Package layout is the format of a recording, for the runtime that writes one
// and the code that reads it. ../README.md gives an outline.
//
// A recording is 64-bit words in the writer's byte order: a header, then blocks.
// Blocks are only ever appended, refer to earlier ones by offset, and change
// only in their counters. So a recording is whole at every moment.
//
// Its words:
//
//	block   One item after the header: a string, a location, an origin, an event, a tally
//	        or the collector's counts. Each is defined beside its constants.
//	kind    What happened in an event, such as the growth of a stack.
//	folded  Said of a call stack that has each location once, with how often it recurs.
//
// Users keep these files. Any change here needs a new Version, and the reader
// must go on reading the old one.
package layout

const (
	// Magic fills the first two words.
	Magic = "presize growth\n\x00"

	// Version is that of the format. Its place also shows the byte order.
	// Version 3 has no allocations, no FlagOff, and no sizes of memory but the live heap. Version 2 has
	// no sleeps, tallies or collector's block either, and version 1 has no skips.
	Version = 4

	// Suffix ends the name of a recording.
	Suffix = ".presize"

	// WordSize is in bytes, as are all offsets.
	WordSize = 8

	// MaxSize bounds a recording, in memory and on disk. It holds some 50,000 events of 32 frames.
	MaxSize = 16 << 20
)

// The words of the header.
const (
	HeadVersion = 2 + iota
	HeadLength  // of the file
	HeadUsed    // where the last whole block ends
	HeadFlags
	HeadProgram   // a string block
	HeadGoVersion // a string block
	HeadCallBytes // what a call adds to a frame's size
	HeadWallNanos
	HeadCPUNanos
	HeadShortened // events with a call stack that was cut to save space
	HeadDropped   // events with none, for want of space
	HeadBudget
	HeadCharged // how much of the budget is charged
	HeadMostCharged
	HeadWords
)

// The bits of HeadFlags.
const (
	FlagSizing       = 1 << iota // stack sizes were being learnt
	FlagEstimatedCPU             // from the scheduler, not the system
	FlagPacking                  // sleepers were being packed
	FlagOff                      // all of presize was off
)

// Every block starts with these words.
const (
	BlockShape = iota // its type, and above TypeBits its length in words
	BlockHash         // the writer's own
	BlockNext         // the writer's own
	blockWords

	TypeBits = 8
)

// The types of block.
const (
	TypeString = 1 + iota
	TypeLocation
	TypeOrigin
	TypeEvent
	TypeCollector
	TypeTally
)

// A string.
const (
	StringLength = blockWords + iota
	StringBytes
)

// A location is a place in machine code. It ends with a function, a file and a
// line for each call that is inlined there, innermost first, and its own.
const (
	LocationFrameSize = blockWords + iota
	LocationLines

	WordsPerLine = 3
)

// An origin is a call stack that starts goroutines. Like an event it ends with that call
// stack, folded, innermost first: each word is a location, plus Once for each time it recurs.
const (
	OriginFunction = blockWords + iota // the location at which they start
	OriginSized                        // goroutines that started with a learnt size
	OriginLearnt                       // the last such size
	OriginSizes                        // goroutines by the largest stack that they have had
	OriginFrames   = OriginSizes + StackSizes

	// StackSizes counts the sizes of stack: 1 KiB << i, up to the 2 GiB that Go allows.
	StackSizes = 22

	Once = 1 << 32
)

// An event counts the growths of one kind, at one call stack, to one power of
// two of size.
const (
	EventCount   = blockWords + iota
	EventLargest // size reached: bytes, or entries for a map
	EventCopied
	EventTimed // how many were timed
	EventNanos // and their time
	EventKind
	EventOrigin // of the goroutine, for stacks
	EventUnit   // bytes in an element or an entry
	EventFrames
)

// An allocation counts the objects that Go's heap profiler picked, and their bytes in place
// of those copied. Its unit is the mean of the bytes between them, or 0 if that is not known.
const (
	// EventLive is how many of them outlived a collection. An allocation is never timed.
	EventLive = EventTimed

	// UsualSamplePeriod is Go's default for runtime.MemProfileRate.
	UsualSamplePeriod = 512 << 10
)

// A tally has one P's part of an event's or an origin's counts, so that no two Ps write to
// one cache line. Each count is at its usual word plus TallyShift, and is to be added to the
// block's own. One of OriginSizes can be negative, here or there.
const (
	TallyOf = blockWords // the event or the origin

	// A cache line's worth of unused words stands before the counts, and after them.
	TallyShift   = 8
	TallyPadding = 8
)

// The one collector's block counts the collections that have ended.
const (
	CollectorCount     = blockWords + iota
	CollectorNanos     // that they took from the program
	CollectorIdleNanos // that they took on Ps with nothing else to do
	CollectorLiveHeap  // after the last one
	CollectorFullHeap  // just before the last one ended, garbage included
	CollectorStacks    // the most bytes of stack that goroutines have had at once, between collections too
	CollectorWords
)

// A Kind is a kind of event.
type Kind uint8

// The kinds. A first allocation gives a container its first memory on the heap.
// A skip counts the regrowths that it spared and what they would have copied, and
// its size is the one skipped to. A sleep counts an origin's goroutines when each is
// first packed, or would be were packing on, and in place of bytes copied it has the
// bytes of stack that this saves. Its size is that of their stacks, and it has no call stack.
const (
	StackGrowth Kind = iota
	StackShrink
	SliceGrowth
	SliceFirst
	MapGrowth
	MapFirst
	SliceSkip
	MapSkip
	Sleep
	Allocation
	Kinds
)
