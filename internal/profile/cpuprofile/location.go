package cpuprofile

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

// A role is what a function on a sample's call stack says about that sample.
type role uint8

const (
	noRole role = iota
	growsStack
	growsSlice
	growsMap
	notGrowth // newstack also preempts and shrinks
)

var roles = map[string]role{
	"runtime.newstack":  growsStack,
	"runtime.morestack": growsStack,

	"runtime.gopreempt_m": notGrowth,
	"runtime.goschedImpl": notGrowth,
	"runtime.preemptPark": notGrowth,
	"runtime.shrinkstack": notGrowth,

	"runtime.growslice":       growsSlice,
	"bytes.growSlice":         growsSlice,
	"strings.(*Builder).grow": growsSlice,

	"internal/runtime/maps.(*table).rehash":    growsMap,
	"internal/runtime/maps.(*Map).growToTable": growsMap,

	// These are the maps of releases before Go 1.24.
	"runtime.hashGrow":         growsMap,
	"runtime.growWork":         growsMap,
	"runtime.growWork_fast32":  growsMap,
	"runtime.growWork_fast64":  growsMap,
	"runtime.growWork_faststr": growsMap,
}

func hasRole(frame recording.Frame) bool { return roles[frame.Function] != noRole }

// The calls inside these functions run on the system stack, and not the goroutine's.
var stackSwitchers = []string{"runtime.systemstack", "runtime.newstack", "runtime.morestack", "runtime.mcall"}

// A location is one of a profile's, worked out once for all its samples.
type location struct {
	frames        []recording.Frame // the inlined calls, and then the function's own
	function      *profile.Function // or nil, if the profiler found none
	role          role
	work          work
	bytes         int64 // of stack, if there is a binary
	switchesStack bool

	// site is that of a goroutine that starts here, or nil if this is only a launcher.
	site *site

	// witness is shared by all locations in a function.
	witness *witness
}

// A site is the goroutines that start in one function.
type site struct {
	origin  recording.Origin
	sampled bool
	deepest []*location
	bytes   int64 // that deepest takes
	cutOff  bool
}

// A witness is the deepest whole call stack that had some function on it. A call
// stack that was cut off at that function is taken to be from the same site.
type witness struct {
	site  *site
	depth int
}

func (p *Profile) readLocations(table []*profile.Location, binary *frames.Binary) map[*profile.Location]*location {
	locations := make(map[*profile.Location]*location, len(table))
	witnesses := map[*profile.Function]*witness{}
	sites := map[recording.Frame]*site{}
	for _, l := range table {
		loc := new(location)
		locations[l] = loc
		var function *profile.Function
		for _, line := range l.Line {
			function = line.Function
			frame := recording.Frame{Function: function.Name, File: function.Filename, Line: line.Line, Repeats: 1}
			loc.frames = append(loc.frames, frame)
			loc.role = cmp.Or(loc.role, roles[frame.Function])
			loc.work |= workOf(frame.Function)
			if blame.Rules.IsLauncher(frame) {
				continue
			}
			start := startOf(frame, function)
			if sites[start] == nil {
				sites[start] = &site{origin: recording.Origin{Function: start}}
				p.sites = append(p.sites, sites[start])
			}
			loc.site = sites[start]
		}
		if witnesses[function] == nil {
			witnesses[function] = new(witness)
		}
		loc.witness = witnesses[function]
		if function == nil {
			continue // the profiler found no name for this address
		}
		loc.function = function
		loc.switchesStack = slices.Contains(stackSwitchers, function.Name)
		if binary != nil {
			own := &loc.frames[len(loc.frames)-1]
			own.Size = binary.Functions[function.Name].Size
			own.Bytes = own.Size + binary.CallBytes
			loc.bytes = own.Bytes
		}
	}
	return locations
}

// startOf returns the nearest thing that a profile has to a go statement. The line of
// a go wrapper is that of its statement, and a closure's first line mostly is.
func startOf(frame recording.Frame, function *profile.Function) recording.Frame {
	if _, wrapper := symbol.CutGoWrapper(frame.Function); !wrapper {
		frame.Line = function.StartLine
	}
	return frame
}
