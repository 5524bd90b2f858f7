package observe

import (
	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// A P counts about this many times in a block itself, before it makes a tally for it. Rarer
// counts don't contend, and are not worth the space.
const tallyAfter = 256

// local returns where this P should add to b's counters, which end before a word. The
// result has those counters at the same words as b, and nothing else of b's.
//
// A goroutine may move to another P meanwhile. That costs only a cache miss, since
// every addition is atomic.
func (b block) local(end uintptr) block {
	pp := getg().m.p
	if gomaxprocs == 1 || pp == 0 {
		return b
	}
	hash := core.Stir(core.Stir(layout.TypeTally, uintptr(b)), uintptr(pp))
	tally := find(hash)
	if tally == 0 && cheaprand()%tallyAfter == 0 && hasSpaceForTallies() {
		systemstack(func() { tally = newTally(b, end, hash) })
	}
	if tally == 0 {
		return b
	}
	return tally + layout.TallyShift*layout.WordSize
}

// hasSpaceForTallies keeps most of the arena for call stacks, however many Ps there are.
func hasSpaceForTallies() bool {
	return !arena.full.Load() && header.word(layout.HeadUsed).Load() < layout.MaxSize/2
}

func newTally(of block, end uintptr, hash uint64) block {
	lock(&arena.lock)
	tally := find(hash)
	if tally == 0 {
		words := layout.TallyShift + end + layout.TallyPadding
		tally = addBlock(layout.TypeTally, words, hash, func(b block) { b.set(layout.TallyOf, uint64(of)) })
	}
	unlock(&arena.lock)
	return tally
}
