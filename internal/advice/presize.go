package advice

import (
	"fmt"

	"github.com/presize-dev/presize/internal/bytesize"
	"github.com/presize-dev/presize/internal/growth"
)

// Less than these is not worth running a patched runtime for, and would be hard to measure.
const (
	worthCPUSaved    = 0.04
	worthMemorySaved = 0.05
	worthBytesSaved  = 4 << 20
)

// onDefaults advises presize for the CPU time that it saves.
func onDefaults(r *growth.Report) []tip {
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

// onSleepers advises presize for the memory that it saves.
func onSleepers(r *growth.Report) (tips []tip) {
	add := func(saved *growth.Range, text string) {
		if saved == nil || saved.Middle() < worthBytesSaved {
			return
		}
		if gain := saved.Middle() / float64(r.Memory.Total()); gain >= worthMemorySaved {
			tips = append(tips, tip{fmt.Sprintf(text, bytesize.Between(saved.Low, saved.High)), gain})
		}
	}
	add(r.Savings.Packing, "Use presize build for go build, to save %s by packing the stacks of sleeping goroutines. "+
		"That needs them to wait for seven seconds or more at a time, and each waking takes a few microseconds more.")
	guess := ""
	if r.Memory != nil && r.Memory.KnownBuffers == 0 {
		guess = " These look like such buffers only by their size and number."
	}
	add(r.Savings.Buffers, "Build with presize -set buffers=1 to save %s of the buffers that sleeping goroutines "+
		"are waiting to read into."+guess+" Run your tests with -set shake=1 first.")
	return tips
}
