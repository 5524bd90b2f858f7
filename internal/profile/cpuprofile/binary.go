package cpuprofile

import (
	"strings"

	"github.com/google/pprof/profile"

	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/symbol"
)

// checkBinary goes by build ID or, where one is missing, by whether the profile's
// functions start on the lines that they do in the binary.
func (p *Profile) checkBinary(mappings []*profile.Mapping, binary *frames.Binary) error {
	if binary == nil {
		return nil
	}
	if len(mappings) > 0 && mappings[0].BuildID != "" && binary.BuildID != "" {
		if mappings[0].BuildID != binary.BuildID {
			return binary.Mismatch("their build IDs differ")
		}
		return nil
	}
	for _, s := range p.samples {
		// The outermost call of a stack that was cut off may be an inlined one, which
		// the binary has no function for.
		for _, loc := range s.stack[:max(len(s.stack)-1, 0)] {
			if loc.function != nil && differs(loc.function, binary) {
				return binary.Mismatch(loc.function.Name + " is not the same in it")
			}
		}
	}
	return nil
}

// differs judges only the program's own Go code.
func differs(function *profile.Function, binary *frames.Binary) bool {
	if !strings.HasSuffix(function.Filename, ".go") || symbol.IsStandard(function.Name) {
		return false
	}
	f, ok := binary.Functions[function.Name]
	return !ok || function.StartLine > 0 && int64(f.Line) != function.StartLine
}
