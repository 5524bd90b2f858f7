package advice

import (
	"math"

	"github.com/presize-dev/presize/internal/profile/memprofile"
	"github.com/presize-dev/presize/internal/profile/model"
)

// A goroutine profile has no sizes of frames. On the call stacks where servers wait, they
// average between these two, and the wait itself takes some more.
const (
	smallFrame, largeFrame = 48, 160
	waitBytes              = 128
)

const (
	// Packing leaves a goroutine that uses more than this, or more than half of its stack.
	largestSlot = 8 << 10

	// Of what is freed, some was never touched, and some shares a page with what is still in use.
	leastResident = 0.7

	// A waiter is packed for most of the time only if it wakes less often than every 7 s. A waking takes about
	// 40 µs where it uses the network, and as little as 3 where it doesn't. So a process whose waiters each have
	// more than these shares of a CPU may be waking them too often.
	restfulOnNetwork, restful = 6e-6, 0.4e-6

	// A process that has under this share of a CPU may be quiet enough to be trimmed.
	quietShare = 0.05

	// Trimming leaves less garbage than this alone.
	leastTrimmed = 8 << 20
)

func packing(r *model.Report) *model.Range {
	m := r.Memory
	if m == nil || m.Sleepers == 0 {
		return nil
	}
	if r.Source == model.FromRecordings {
		// The recording counts from the size that stock Go would have shrunk each stack to in the end.
		most := m.SleepingStacks - waitBytes*m.Sleepers
		return inBytes(r, leastResident*float64(r.Basis.SavedAtOnce), float64(max(most, r.Basis.SavedAtOnce)))
	}
	smallest := float64(m.SleepingStacks) / float64(m.Sleepers)
	largest := smallest
	if m.Partial {
		largest *= 2 // the size was only assumed
	}
	return inBytes(r, leastResident*packed(m, smallest, largeFrame), packed(m, largest, smallFrame))
}

// packed returns the bytes that packing frees, if all stacks and all frames are of the sizes given.
func packed(m *model.Memory, stack, frame float64) (bytes float64) {
	for _, line := range m.Sleeping {
		goroutines := float64(line.Goroutines)
		if slot := waitBytes + frame*float64(line.Frames)/goroutines; slot <= min(stack/2, largestSlot) {
			bytes += goroutines * (stack - slot)
		}
	}
	return bytes
}

// packingCost returns the most that packing and waking should add to the CPU time. It
// matters only in a process that has many waiters, and does little but wake them.
func packingCost(r *model.Report) float64 {
	// These are the most that idle servers have been measured to pay, in CPUs for each waiter and as a share.
	const mostEach, mostShare = 2e-6, 0.5
	if r.Memory == nil || cpus(r) == 0 {
		return 0
	}
	return inPercents(min(mostEach*float64(r.Memory.Sleepers)/cpus(r), mostShare))
}

func buffers(r *model.Report) *model.Range {
	if r.Memory == nil || r.Memory.IdleBuffers == 0 {
		return nil
	}
	// A page that was never read into may not be resident to begin with, so only each buffer's first is likely.
	most := float64(r.Memory.IdleBuffers)
	return inBytes(r, leastResident*min(model.PageSize*float64(r.Memory.KnownBuffers), most), most)
}

// trimming has no lower bound, since Go too gives garbage back in the end, and a steady load is never trimmed.
func trimming(r *model.Report) *model.Range {
	if r.Memory == nil || r.Memory.Garbage < leastTrimmed || r.Basis.WallNanos == 0 || cpus(r) >= quietShare {
		return nil
	}
	return &model.Range{High: float64(r.Memory.Garbage)}
}

// inBytes rounds what sleepers should save. If they may not sleep for long enough, that may be nothing.
func inBytes(r *model.Report, low, high float64) *model.Range {
	var onNetwork int64
	for _, line := range r.Memory.Sleeping {
		if line.On == memprofile.Network {
			onNetwork += line.Goroutines
		}
	}
	// A connection's other goroutines, of which it seldom has more than three, wake when its reader does.
	onNetwork = min(4*onNetwork, r.Memory.Sleepers)
	if cpus(r) > restfulOnNetwork*float64(onNetwork)+restful*float64(r.Memory.Sleepers-onNetwork) {
		low = 0
	}
	return &model.Range{Low: math.Round(low), High: math.Round(high)}
}

// cpus returns how many CPUs the process kept busy while it was profiled, or 0 if that is not known.
func cpus(r *model.Report) float64 {
	if r.Basis.WallNanos == 0 {
		return 0
	}
	return float64(r.CPUNanos) / float64(r.Basis.WallNanos)
}
