package stacks

import (
	"math/bits"
	"sync/atomic"
)

const (
	// The pool is counted in units. A region is as many as one word has bits for.
	unit       = 4 << 10
	regionSize = 64 * unit

	// largestPool is 4 GiB, or 256 MiB where addresses have 32 bits.
	largestPool = 256 << 20 << (^uintptr(0) >> 63 * 4)
)

// A region has a bit for each of its units.
type region struct {
	taken    uint64 // by a goroutine, or by a P's cache
	resident uint64 // taken at some time since the system last had it back
	freedAt  int64  // when some part was last given back
}

// A pageMap says which parts of the pool are taken, by their offsets. A stack is aligned to its size,
// and comes from the lowest place that is free. So the pool's end is used last, and released first.
type pageMap struct {
	// No stack of a class is free below its offset here. That can be read without the pool's lock.
	searchFrom [largestClass + 1]atomic.Uintptr
	regions    [largestPool / regionSize]region
}

// cover returns the regions that a stack lies in, and its bits in each of them.
func (m *pageMap) cover(offset, size uintptr) (regions []region, mask uint64) {
	first := offset / regionSize
	return m.regions[first : first+max(size/regionSize, 1)], (1<<(size/unit) - 1) << (offset % regionSize / unit)
}

// mayHave reports whether a stack of a class may be free below a limit.
func (m *pageMap) mayHave(c class, limit uintptr) bool {
	return m.searchFrom[c].Load()+c.size() <= limit
}

func (m *pageMap) isFree(offset, size uintptr) bool {
	regions, mask := m.cover(offset, size)
	for i := range regions {
		if regions[i].taken&mask != 0 {
			return false
		}
	}
	return true
}

// find returns the lowest offset of a free stack of a class, if there is one below a limit.
func (m *pageMap) find(c class, limit uintptr) (offset uintptr, found bool) {
	size := c.size()
	offset = m.searchFrom[c].Load()
	for offset+size <= limit && !m.isFree(offset, size) {
		if size < regionSize && m.regions[offset/regionSize].taken == ^uint64(0) {
			offset |= regionSize - size // the last stack of this region
		}
		offset += size
	}
	m.searchFrom[c].Store(offset)
	return offset, offset+size <= limit
}

// take marks a stack that find has returned, and returns its bytes that were not resident.
func (m *pageMap) take(offset uintptr, c class) (fresh uintptr) {
	regions, mask := m.cover(offset, c.size())
	for i := range regions {
		fresh += bytesOf(mask &^ regions[i].resident)
		regions[i].taken |= mask
		regions[i].resident |= mask
	}
	m.searchFrom[c].Store(offset + c.size())
	return fresh
}

// give frees a stack at some time, and reports whether all of it was taken.
func (m *pageMap) give(offset uintptr, c class, now int64) (wasTaken bool) {
	regions, mask := m.cover(offset, c.size())
	for i := range regions {
		if regions[i].taken&mask != mask {
			return false
		}
		regions[i].taken &^= mask
		regions[i].freedAt = now
	}
	for other := range m.searchFrom {
		if start := offset &^ (class(other).size() - 1); start < m.searchFrom[other].Load() {
			m.searchFrom[other].Store(start)
		}
	}
	return true
}

func bytesOf(units uint64) uintptr { return uintptr(bits.OnesCount64(units)) * unit }
