package stacks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The model is a flag for each unit, which is searched from the start every time.
func TestThePageMapGivesTheLowestFreeStack(t *testing.T) {
	type lease struct {
		offset uintptr
		size   class
	}
	const largestLimit = 8 * regionSize
	m := new(pageMap)
	rapid.Check(t, func(t *rapid.T) {
		clear(m.searchFrom[:])
		clear(m.regions[:largestLimit/regionSize])
		taken, resident := make([]bool, largestLimit/unit), make([]bool, largestLimit/unit)
		unitsOf := func(flags []bool, l lease) []bool { return flags[l.offset/unit:][:l.size.size()/unit] }
		var leases []lease

		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				want := lease{size: class(rapid.IntRange(int(k4), int(k64)+4).Draw(t, "class"))}
				// The limit follows the memory limit, so it can change at any time.
				limit := rapid.UintptrRange(0, largestLimit).Draw(t, "limit")
				for want.offset+want.size.size() <= limit && slices.Contains(unitsOf(taken, want), true) {
					want.offset += want.size.size()
				}
				isFree, mayHave := want.offset+want.size.size() <= limit, m.mayHave(want.size, limit)
				offset, found := m.find(want.size, limit)
				if found != isFree || found && (offset != want.offset || !mayHave) {
					t.Fatalf("found %v at %d, want %v at %d", found, offset, isFree, want.offset)
				}
				if !found {
					if m.mayHave(want.size, limit) {
						t.Fatal("the next refusal would take the lock too")
					}
					return
				}
				fresh := m.take(offset, want.size)
				for i, wasResident := range unitsOf(resident, want) {
					if !wasResident {
						fresh -= unit
					}
					unitsOf(taken, want)[i], unitsOf(resident, want)[i] = true, true
				}
				if fresh != 0 {
					t.Fatalf("the fresh bytes are off by %d", int(fresh))
				}
				leases = append(leases, want)
			},
			"give": func(t *rapid.T) {
				if len(leases) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(leases)-1).Draw(t, "lease")
				l := leases[i]
				if !m.give(l.offset, l.size, 0) || m.give(l.offset, l.size, 0) {
					t.Fatal("a stack can be given back once, and only once")
				}
				clear(unitsOf(taken, l))
				leases = slices.Delete(leases, i, i+1)
			},
		})
	})
}
