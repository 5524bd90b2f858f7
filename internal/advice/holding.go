package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/bytesize"
	"github.com/presize-dev/presize/internal/growth"
)

// textMakers are prefixes of the functions that return whole texts, of which programs often keep only a part.
var textMakers = []string{
	"strings.", "bytes.", "internal/bytealg.", "internal/stringslite.", "io.ReadAll", "os.readFileContents",
	"os.ReadFile", "bufio.(*Scanner).Text", "bufio.(*Reader).ReadString", "bufio.(*Reader).ReadBytes",
}

// onHolding names the line that holds most, where Go is known to keep more than a program uses.
// No profile shows how much is used, so the advice is a question to ask.
func onHolding(r *growth.Report) []tip {
	if r.Memory == nil || len(r.Memory.Holding) == 0 {
		return nil
	}
	l := &r.Memory.Holding[0]
	if !r.HoldsMost(l.Place) || l.Owner() != growth.Program || isForSleepers(r.Memory, l) {
		return nil
	}
	const smallPart = " If you use all of that, all is well. But a substring or a subslice keeps its whole array " +
		"alive, so copy a small part with strings.Clone or slices.Clone."
	sparseMap := " A map keeps its size when entries are deleted. If this one has shrunk, copy what is left " +
		"to a new map."
	if !r.Basis.KnownSettings().Trim {
		sparseMap += " Or build with presize -set trim=1, which gives that memory back, at the cost of " +
			"some copying as entries are deleted."
	}
	text := fmt.Sprintf("%s holds %s, or %.0f%% of the live heap.",
		line(l.Place), bytesize.Format(l.Bytes), 100*l.Share)
	isMap := slices.ContainsFunc(r.Findings, func(f *growth.Finding) bool {
		return f.Kind == growth.Map && f.Place == l.Place
	})
	switch maker := l.Makers[0]; {
	case isMap:
		text += sparseMap
	case 2*maker.Bytes < l.Bytes:
		return nil // it holds many kinds of thing
	case strings.HasSuffix(maker.Via, ".Clone"):
		return nil // it is the copy already
	case hasAnyPrefix(maker.Function, textMakers):
		text += smallPart
	case maker.Via != "" || maker.Bytes < leastBuffer*maker.Objects:
		return nil
	case r.Source == growth.FromRecordings:
		text += smallPart // a recording would have shown a map's growth
	default:
		text += smallPart + sparseMap
	}
	// Perhaps all of it is needed, so this comes after any advice that is sure to save something.
	return []tip{{text: text}}
}

// isForSleepers reports whether a line holds about one object for each sleeper, as it would of connections.
func isForSleepers(m *growth.Memory, l *growth.Line) bool {
	return 2*m.IdleBuffers > l.Bytes || m.Sleepers/4 <= l.Objects && l.Objects <= 4*m.Sleepers
}
