package advice

import (
	"fmt"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// Less than these is not worth running a patched runtime for, and would be hard to measure.
const (
	worthCPUSaved    = 0.04
	worthMemorySaved = 0.05
	worthBytesSaved  = 4 << 20
)

// onDefaults advises presize for the CPU time that it saves.
func onDefaults(r *model.Report) []tip {
	saved := r.Savings.CPU
	if saved == nil || saved.Middle() < worthCPUSaved {
		return nil
	}
	from := "up"
	if saved.Low > 0 {
		from = fmt.Sprintf("%.0f%%", 100*saved.Low)
	}
	text := fmt.Sprintf("Use presize build for go build, to save %s to %.0f%% of the CPU time with no change "+
		"to the source. presize compare measures it.", from, 100*saved.High)
	return []tip{{text, saved.Middle()}}
}

// onIdleMemory advises the optional features that give memory back, each with its cost.
func onIdleMemory(r *model.Report) (tips []tip) {
	if r.Memory == nil {
		return nil
	}
	add := func(saved *model.Range, setting, how string) {
		if saved == nil || saved.Middle() < worthBytesSaved {
			return
		}
		if gain := saved.Middle() / float64(r.Memory.Total()); gain >= worthMemorySaved {
			text := fmt.Sprintf("Build with presize -set %s to save %s %s",
				setting, bytesize.Between(saved.Low, saved.High), how)
			tips = append(tips, tip{text, gain})
		}
	}
	add(r.Savings.Packing, "pack=1", howPackingSaves(r))
	add(r.Savings.Trimming, "trim=1", "of garbage, if the program goes quiet after a burst. That doesn't lower "+
		"its peak. It costs a collection after each burst, and the next one must fault the memory in again.")
	guess := ""
	if r.Memory.KnownBuffers == 0 {
		guess = " These look like such buffers only by their size and number."
	}
	add(r.Savings.Buffers, "buffers=1", "of the buffers that sleeping goroutines are waiting to read into."+guess+
		" Run your tests with -set shake=1 first.")
	return tips
}

func howPackingSaves(r *model.Report) string {
	text := "by packing the stacks of sleeping goroutines. That lowers resident memory, and not the limit that " +
		"a container needs, since all sleepers may wake. They must wait for seven seconds or more at a time, " +
		"and each waking takes a few microseconds more"
	if cost := r.Savings.PackingCost; cost > 0 {
		text += fmt.Sprintf(", which may add up to %.0f%% to the CPU time", 100*cost)
	}
	if has := r.Basis.KnownSettings(); !has.Stacks || has.MinStack != 0 {
		text += ". It works only with stacks=1 and no minstack"
	}
	return text + "."
}
