package packing

import (
	"math/bits"
	"sync/atomic"

	"github.com/presize-dev/presize/internal/rt/core"
)

// A sharedStack is known by its bounds. Its lowest word counts the bytes in its slots.
type sharedStack stack

// whileOpen is added to the count of an open stack. That keeps it from being freed, and from
// looking half empty. It is larger than any shared stack.
const whileOpen = 1 << 20

func sharedStackAt(address uintptr) sharedStack {
	span := spanOfUnchecked(address)
	lo := address - (address-span.base())&(span.elemsize-1)
	return sharedStack{lo, lo + span.elemsize}
}

func (s sharedStack) inUse() *atomic.Int32 { return (*atomic.Int32)(core.Pointer(s.lo)) }

// release takes bytes off the count, and frees the stack if that leaves none.
func (s sharedStack) release(bytes uintptr) {
	if s.inUse().Add(-int32(bytes)) == 0 {
		stackfree(stack(s))
		save(s.hi - s.lo)
	}
}

// A Cache is one P's part in packing. It is in the mcache, and has the same owner.
type Cache struct {
	// For each size, the open shared stack, and the top of its next slot.
	open [_NumStackOrders]sharedStack
	next [_NumStackOrders]uintptr
}

// localCache is for those who pack, who always have a P.
func localCache() *Cache { return &getg().m.p.ptr().mcache.presizePacking }

func orderOf(size uintptr) uint8 { return uint8(bits.TrailingZeros(uint(size / fixedStack))) }

// takeSlot returns the top of a slot, in a shared stack of a size.
func (c *Cache) takeSlot(size, slot uintptr) (hi uintptr) {
	order := orderOf(size)
	if c.next[order] < c.open[order].lo+sharedHeader+slot {
		c.closeStack(order)
		lo := allocateDensely(order)
		spend(size)
		c.open[order], c.next[order] = sharedStack{lo, lo + size}, lo+size
		c.open[order].inUse().Store(whileOpen)
	}
	c.open[order].inUse().Add(int32(slot))
	hi = c.next[order]
	c.next[order] -= slot
	return hi
}

func (c *Cache) closeStack(order uint8) {
	if c.open[order].lo != 0 {
		c.open[order].release(whileOpen)
		c.open[order], c.next[order] = sharedStack{}, 0
	}
}

// allocateDensely takes a stack from the span that has had free ones for longest.
//
// stackalloc would return the stack that a sleeper has just left. One shared stack would
// then stay behind in nearly every span, and none could go back to the heap.
func allocateDensely(order uint8) (lo uintptr) {
	pool := &stackpool[order].item
	lock(&pool.mu)
	oldest := pool.span.last
	if oldest != nil {
		// stackpoolalloc takes from the first span, and unlinks it once it is full.
		pool.span.remove(oldest)
		pool.span.insert(oldest)
	}
	lo = uintptr(stackpoolalloc(order))
	if oldest != nil && pool.span.first == oldest {
		pool.span.remove(oldest)
		pool.span.insertBack(oldest)
	}
	unlock(&pool.mu)
	return lo
}

// isSparse reports whether the slot at an address is keeping memory from going, since its shared stack is
// half empty, or its span is.
func isSparse(address uintptr) bool {
	shared := sharedStackAt(address)
	inUse := uintptr(shared.inUse().Load())
	return inUse < whileOpen && (inUse < (shared.hi-shared.lo-sharedHeader)/2 || isInSparseSpan(address))
}

// isInSparseSpan leaves out the span that new shared stacks come from. It reads the pool without the lock,
// so it may be wrong, which costs a move or delays one.
func isInSparseSpan(address uintptr) bool {
	span := spanOfUnchecked(address)
	isHalfEmpty := span.elemsize < _StackCacheSize && uintptr(span.allocCount)*span.elemsize <= _StackCacheSize/2
	return isHalfEmpty && span != stackpool[orderOf(span.elemsize)].item.span.last
}

// Drain closes c's open stacks, if they are empty or its P is
// being destroyed. The others stay, or each collection would move their few sleepers.
//
//runtime:systemstack
//runtime:nowritebarrierrec
func Drain(c *Cache, destroyed bool) {
	for order, shared := range c.open {
		if shared.lo != 0 && (destroyed || shared.inUse().Load() == whileOpen) {
			c.closeStack(uint8(order))
		}
	}
}
