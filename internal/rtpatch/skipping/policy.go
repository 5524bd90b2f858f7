// Package skipping decides which sizes a growing slice or map can skip. It is
// compiled into the runtime, so it allocates nothing and takes no lock.
//
// A container that has skipped ahead doesn't grow again, and so teaches nothing.
// All that is known comes from probes: containers picked at random, which grow as
// in stock Go and are followed wherever they do so. Skips go only to sizes that
// probes have had, so a container that fills its site's usual size ends with no
// more memory than stock Go would have given it.
//
// Sizes are in elements or slots, and a unit is the bytes in one.
package skipping

import "math/bits"

const (
	// LargestSkip is the most bytes that a container can skip to.
	LargestSkip = 4 << 20

	// A container skips to at most reach times its stock size, or smallSkip bytes
	// if that is more. So one that turns out small has never got far.
	reach     = 128
	smallSkip = 4 << 10

	// One that will outgrow its reach stops this far short of it, so that the stop
	// costs little beside its final size.
	stopShort = 16

	historyLen = 16

	// outgrown is the size of a probe that went out of reach.
	outgrown = 1 << 30
)

// skipTo returns target if that is a skip from size within the bounds, or else size.
func skipTo(target, size, unit uintptr) uintptr {
	bytes := uint64(target) * uint64(unit)
	if target > size && (bytes <= smallSkip || bytes <= LargestSkip && target <= size*reach) {
		return target
	}
	return size
}

// bounds returns the largest size that containers of at least floor may skip to,
// and the largest at which they may stop on the way to more.
func bounds(floor, unit uintptr) (limit, stop uint32) {
	bytes := max(floor*unit*reach, smallSkip)
	if bytes >= LargestSkip {
		return uint32(LargestSkip / unit), uint32(LargestSkip / unit)
	}
	return uint32(bytes / unit), uint32(bytes / unit / stopShort)
}

// A history is what the latest probes of one site and size have grown to so far.
type history struct {
	sizes [historyLen]uint32 // the newest first
	n     int
	from  uint32 // the stock size of the container that is to skip
	limit uint32
	stop  uint32 // the largest size that a probe had within bounds' stop
}

// unanimous reports whether the probes agree. One is enough to say that a stop is
// safe, as that is a short way.
func (h *history) unanimous() bool {
	for _, size := range h.sizes[:h.n] {
		if size != h.sizes[0] {
			return false
		}
	}
	return h.n >= 2 || h.sizes[0] == outgrown
}

func (h *history) enough() bool { return h.n >= historyLen/2 || h.unanimous() }

// target returns the size to skip to, or 0. Sizes may have fallen, and then the
// newest probe is the only one to know, so it is at most twice that one's.
func (h *history) target() uint32 {
	if !h.enough() {
		return 0
	}
	return h.best(2*h.sizes[0] + 1)
}

// best returns, of the sizes under a bound that waste little, the one that would
// have had the probes allocate the fewest bytes.
func (h *history) best(bound uint32) (best uint32) {
	least := ^uint64(0)
	for size := h.below(bound); size > h.from; size = h.below(size) {
		if cost, lean := h.weigh(uint64(size)); lean && cost < least {
			best, least = size, cost
		}
	}
	if stay, _ := h.weigh(uint64(h.from)); best != 0 && stay <= least {
		return 0
	}
	return best
}

// below returns the largest candidate under a size, or 0.
func (h *history) below(bound uint32) (largest uint32) {
	for _, size := range h.sizes[:h.n] {
		if size == outgrown {
			size = h.stop
		}
		if size < bound {
			largest = max(largest, size)
		}
	}
	return largest
}

// weigh returns what the probes would have allocated had they skipped to target,
// and whether they would have kept nearly as little as they did.
func (h *history) weigh(target uint64) (cost uint64, lean bool) {
	// Growing by steps allocates about this many times the distance covered.
	const regrowth = 4
	var waste, stayed, passed uint64
	smallest, largest := uint64(outgrown), uint64(0)
	for _, size := range h.sizes[:h.n] {
		size := uint64(min(size, 2*h.limit))
		smallest, largest = min(smallest, size), max(largest, size)
		if cost += target; size <= target {
			waste += target - size
			stayed += size
		} else {
			cost += regrowth * (size - target)
			passed += target
		}
	}
	// So few probes tell much about sizes that lie close together, and little
	// otherwise. Any sizes look close from just below them.
	tolerance := uint64(24)
	if h.n == historyLen && largest < 2*smallest && smallest >= 4*uint64(h.from) {
		tolerance = 7
	}
	// Those that pass will be weighed again at their next size, so they can excuse
	// only a little each time.
	return cost, waste <= stayed/tolerance+passed/64
}

// probeEvery returns how many containers there are to a probe, as a power of two.
// The more that a skip could waste, the sooner a fall in sizes must be seen.
func (h *history) probeEvery(unit uintptr) uint32 {
	const (
		atRisk = 128 << 10 // bytes between probes
		rarest = 1024
	)
	if !h.enough() {
		return 1
	}
	every, oftenest := uint32(rarest), uint32(32)
	// A stop is a short way, and a probe that goes past it is a long one.
	if stopping := h.unanimous() && h.sizes[0] == outgrown && h.stop <= h.limit/stopShort; stopping {
		oftenest = 128
	} else if h.n < historyLen && h.unanimous() {
		every = 8 << (bits.Len32(uint32(h.n)) - 1)
	} else if h.n < historyLen {
		every = 4
	}
	for bytes := uint64(h.below(outgrown)) * uint64(unit); every > oftenest && uint64(every)*bytes > atRisk; {
		every /= 2
	}
	return every
}
