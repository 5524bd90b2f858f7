package hooks

import (
	"unsafe"

	"github.com/presize-dev/presize/internal/rtpatch/sizing"
)

// A Cache holds one P's free leased stacks. It is part of the mcache, and is
// owned and drained along with the runtime's own cache of small stacks.
type Cache struct {
	// free has the top of a stack of each class, or 0. The list goes on through
	// each stack's highest word, which unlike its lowest is already in use.
	free  [sizing.LargestClass + 1]uintptr
	bytes uintptr

	// copyTarget carries a leased stack from Grow into copystack.
	copyTarget stack
}

// localCache returns the cache of the current P, or nil when the collector may
// be draining it.
func localCache() *Cache {
	mp := getg().m
	if mp.p == 0 || mp.preemptoff != "" {
		return nil
	}
	return &mp.p.ptr().mcache.presize
}

// lease returns a stack that is charged to the budget, or no stack if the
// budget is spent.
func (c *Cache) lease(class sizing.Class) stack {
	size := class.Size()
	if c.free[class] != 0 {
		s := c.pop(class)
		// The sanitizers must forget the last owner.
		if raceenabled {
			racemalloc(pointer(s.lo), size)
		}
		if msanenabled {
			msanmalloc(pointer(s.lo), size)
		}
		if asanenabled {
			asanunpoison(pointer(s.lo), size)
		}
		return s
	}
	// Sizes that are out of use must not shut this one out of the cache or the
	// budget, in a program that may not collect for a long time.
	room := config.cacheRoom.Load()
	c.trim(room - min(size, room))
	if !charge(size) {
		return stack{}
	}
	return stackalloc(uint32(size))
}

// put takes back a leased stack, and reports whether it had room. An empty
// cache has room for any size.
func (c *Cache) put(s stack, class sizing.Class) bool {
	if c.bytes != 0 && c.bytes+class.Size() > config.cacheRoom.Load() {
		return false
	}
	*wordAt(s.hi - wordSize) = c.free[class]
	c.free[class] = s.hi
	c.bytes += class.Size()
	return true
}

func (c *Cache) pop(class sizing.Class) stack {
	hi := c.free[class]
	c.free[class] = *wordAt(hi - wordSize)
	c.bytes -= class.Size()
	return stack{hi - class.Size(), hi}
}

// trim frees stacks, the largest first, until at most keep bytes are cached.
func (c *Cache) trim(keep uintptr) {
	for class := sizing.LargestClass; class > 0 && c.bytes > keep; {
		if c.free[class] == 0 {
			class--
			continue
		}
		stackfree(c.pop(class))
		refund(class.Size())
	}
}

// Drain empties c. It runs after each collection, and when a P is destroyed.
func Drain(c *Cache) {
	c.trim(0)
}

// CopyTarget stands in for stackalloc in copystack.
func CopyTarget(size uint32) stack {
	if c := localCache(); c != nil && c.copyTarget.lo != 0 {
		s := c.copyTarget
		c.copyTarget = stack{}
		return s
	}
	return stackalloc(size)
}

const wordSize = unsafe.Sizeof(uintptr(0))

// pointer makes a pointer of an address in a stack. Stacks are outside the
// collected heap, and the caller owns this one, so it can't move.
func pointer(address uintptr) unsafe.Pointer {
	return unsafe.Add(nil, address)
}

func wordAt(address uintptr) *uintptr {
	return (*uintptr)(pointer(address))
}
