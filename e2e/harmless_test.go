//go:build linux || darwin

package e2e

import (
	"strings"
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

func TestRecordingHarmsNothing(t *testing.T) {
	fullest.buildPair(t, scenarios, nil).check(behaviourSet{
		"it writes to no file of the program's": func(p pair) {
			dir := p.TempDir()
			daemon := runSized(p, scenario.ReuseDescriptors.With("-dir "+dir), "PRESIZE=record="+dir)
			p.equal("bytes in its files", daemon.Written, 0)
			// The recording went on all the same.
			if r := reportOn(p.T, dir); r.Slices.Growths < 3000 || r.Dropped != 0 {
				p.Errorf("it has %d growths, and dropped %d", r.Slices.Growths, r.Dropped)
			}
		},
		"the program outlives the loss of its file": func(p pair) {
			dir := p.TempDir()
			argv := command(p, p.sized, scenario.CutRecording.With("-dir "+dir))
			out := Output(p, []string{"PRESIZE=record=" + dir}, argv...)
			warning, result, _ := strings.Cut(out, "\n")
			if !strings.HasPrefix(warning, "presize: recording has stopped") || result != `{"Cut":1}`+"\n" {
				p.Errorf("it printed %q", out)
			}
		},
		"it counts against the memory limit only as it fills": func(p pair) {
			without := runSized(p, scenario.CountedMemory)
			p.between("bytes", runSized(p, scenario.CountedMemory, "PRESIZE=record=1").Bytes, 0, without.Bytes+mib)
		},
	})
}
