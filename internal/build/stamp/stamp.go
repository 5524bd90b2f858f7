// Package stamp writes and finds the text by which a patched binary says what
// built it, and with what settings.
package stamp

import (
	"bytes"
	"fmt"
	"regexp"
)

// A Stamp describes how a binary was patched. No field has a line break.
type Stamp struct {
	Version  string // of presize
	Patch    string // its hash
	Settings string // baked in with -set
}

// Binaries outlive the presize that built them: a new layout needs a new
// heading, and Parse must go on reading this one.
const heading = "presize stamp 1\n"

// The heading alone is not enough, since presize's own binary contains it.
var layout = regexp.MustCompile(`^version ([!-~]+)\npatch ([0-9a-f]{16})\n([^\x00-\x1f\x7f]*)\n`)

// String returns the stamp as it is linked in. The runtime reads its last line.
func (s Stamp) String() string {
	return fmt.Sprintf("%sversion %s\npatch %s\n%s\n", heading, s.Version, s.Patch, s.Settings)
}

// Parse returns the first stamp in some text, whoever it belongs to. Use Read for a binary.
func Parse(text []byte) (s Stamp, ok bool) {
	for {
		_, text, ok = bytes.Cut(text, []byte(heading))
		if !ok {
			return Stamp{}, false
		}
		if m := layout.FindSubmatch(text); m != nil {
			return Stamp{string(m[1]), string(m[2]), string(m[3])}, true
		}
	}
}
