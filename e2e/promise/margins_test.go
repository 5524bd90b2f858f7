//go:build linux

package promise

import (
	"fmt"

	"github.com/presize-dev/presize/e2e/promise/usage"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	defaultBudget = 64 * mib
	// smallBudget leaves little room for the pool, so that a small program can show a peak that is too high.
	smallBudget = 2 * mib

	// heapChunk is how much Go's heap maps at a time, and heapArena how many addresses it reserves.
	heapChunk = 4 * mib
	heapArena = 64 * mib
)

// steadyPacing stops the program while Go marks. Otherwise what is allocated meanwhile counts as live,
// and so the heap's size and the count of collections depend on how busy the machine is.
const steadyPacing = "GODEBUG=gcstoptheworld=1"

// mostResident returns the peak that presize may have, given stock Go's and the most that the pool may hold.
//
// Beyond the pool, one chunk of heap is for what doesn't grow with a program: presize's code and tables, and
// the caches of the Ps. An eighth is for the layout of the heap, which differs even between runs of stock Go:
// the unused eighth of a stack is resident only if something else has used its pages before.
func mostResident(stock, pool int) int { return stock + pool + heapChunk + stock/8 }

// A limit is a number of bytes for one of ulimit's flags.
type limit struct {
	flag  string
	bytes int
}

func (l limit) String() string { return fmt.Sprint(l.flag, " ", l.bytes/kib) }

// dataLimit returns the ulimit -d that a program must run under, given what it had in stock Go. The heap
// starts at a random place in a chunk and ends in another, so any run may map two more than the last.
// The heap's layout gets the same share as in mostResident.
func dataLimit(stock usage.Memory) limit {
	return limit{"-d", withPool(stock.Data + 2*heapChunk + stock.Resident/8)}
}

// addressLimit does the same for ulimit -v. A heap that starts at a random place may reach into one more
// arena, and to align an arena Go may briefly reserve another.
func addressLimit(stock usage.Memory) limit {
	return limit{"-v", withPool(stock.Addresses + 2*heapArena)}
}

// withPool returns the limit that leaves some bytes once the pool has had its twentieth.
func withPool(bytes int) int { return bytes + min(bytes/19, defaultBudget) }

// used returns how much of what the limit counts a process had. The kernel lets the mapping that
// passes ulimit -d succeed and fails only the next, so to have survived is not enough.
func (l limit) used(peak usage.Memory) int {
	if l.flag == "-d" {
		return peak.Data
	}
	return peak.Addresses
}

func inMiB(bytes int) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/mib) }
