// Package demand learns from the lengths that buffers end at: a [Start], and a [Jump] for
// those that outgrow it. Package pool defines these words.
//
// Both kinds of pool learn here, by the same rules. At a Put, a pool works out the class
// that the buffer needed and whether it is a sample, and tells both estimates.
//
// Each estimate is one word, which stops changing while lengths are steady, so that CPUs
// can share its cache line. A race loses a sample.
package demand

// SampleEvery is how many Puts there are for each sample, on average. Most Puts then do
// no learning, and yet a start follows a change within a few hundred of them.
const SampleEvery = 32

// Oversized reports whether a buffer wasted most of a sizable array. Under 4 KiB, the
// waste is worth less than the work of changing arrays.
func Oversized(length, capacity int) bool { return capacity >= 4<<10 && length <= capacity/8 }
