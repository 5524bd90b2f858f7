// Package blame has the rules by which a report finds the line to blame for growth.
//
// It is not part of the patch. A patched program gets the rules from the linker, for
// /debug/pprof/growth, so changing one makes users link again and compile nothing.
package blame

import "github.com/presize-dev/presize/internal/rt/recording"

// Rules are those of every report. No entry may have a comma or a semicolon.
var Rules = recording.Rules{
	Containers: []string{
		"runtime.", "internal/runtime/", "gosave_systemstack_switch",
		"bytes.(*Buffer).", "bytes.growSlice", "strings.(*Builder).", "slices.", "maps.", "reflect.",

		// These are inlined into the above, or added to them by the patch.
		"internal/abi.", "internal/bytealg.", "internal/byteorder.", "internal/race.", "internal/asan.",
		"internal/msan.", "bytes.presize", "strings.presize",
	},
	Launchers: []string{
		"runtime.", "time.goFunc", "iter.Pull", "testing.tRunner",
		"golang.org/x/sync/errgroup.", "github.com/sourcegraph/conc",
	},
	LauncherNames: []string{"Go", "TryGo"},
}
