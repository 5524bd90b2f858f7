package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/profile/symbol"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// A cure is what to do about a line that makes a well-known thing again and again.
type cure struct {
	makers []string // prefixes of the functions that allocate it
	thing  string
	remedy string // a clause, since vet uses it too
	aside  string // a sentence more, or ""

	// vias are prefixes of what the line must call for the thing to be its own. With none, any will do.
	vias []string
}

var cures = []cure{
	{
		makers: []string{
			"compress/", "github.com/klauspost/compress/", "github.com/andybalholm/brotli", "github.com/pierrec/lz4",
			"github.com/golang/snappy", "github.com/ulikunitz/xz",
		},
		thing:  "a compressor or decompressor",
		remedy: "reuse the writer or reader, by keeping it in a sync.Pool and calling its Reset",
		aside:  "One may allocate at its first use, so look for where it is made.",
	},
	{
		makers: []string{"net/http/httputil.(*ReverseProxy).copyBuffer"},
		thing:  "a buffer",
		remedy: "reuse it, by setting the ReverseProxy's BufferPool",
	},
	{
		makers: []string{"io.copyBuffer"}, vias: []string{"io.Copy"},
		thing:  "a buffer",
		remedy: "reuse it, by giving io.CopyBuffer one from a pool",
	},
	{
		makers: []string{"bufio.NewReaderSize", "bufio.NewWriterSize"}, vias: []string{"bufio."},
		thing:  "a buffered reader or writer",
		remedy: "reuse it, by keeping it in a sync.Pool and calling its Reset",
	},
	{
		makers: []string{"bufio.(*Scanner).Scan"}, vias: []string{"bufio."},
		thing:  "a buffer",
		remedy: "reuse it, by giving the Scanner's Buffer method one from a pool",
	},
	{
		makers: []string{"io.ReadAll", "bytes.growSlice"}, vias: []string{"io.", "bytes.", "fmt.Fprint"},
		thing:  "a buffer",
		remedy: "if its bytes are not kept, reuse a bytes.Buffer from a pool",
	},
	{
		makers: []string{"regexp/syntax.", "regexp.compile", "regexp.onePass", "regexp.makeOnePass"},
		vias:   []string{"regexp."},
		thing:  "a compiled regexp",
		remedy: "compile it once, and reuse it",
	},
}

// ownBuffer is the cure for large objects that a line makes itself. A profile doesn't have their type.
var ownBuffer = cure{
	thing:  "large objects",
	remedy: "if that is a buffer for each request, reuse it, or take it from a pool",
}

const (
	// Pooling an object that is smaller than this saves little.
	leastBuffer = 4 << 10

	// A thing is worth reusing from this share of the CPU time or, where that is not known, of the bytes.
	worthReusing, worthReusingBytes = 0.02, 0.25

	// A line with a smaller share of the bytes only uses the thing, as Close does a compressor.
	leastOfBytes = 0.05

	// What is made fewer times than this is not made for each request.
	leastRepeats = 100
)

func (c *cure) fits(m model.Maker) bool {
	return !m.Pooled && hasAnyPrefix(m.Function, c.makers) && (c.vias == nil || hasAnyPrefix(m.Via, c.vias))
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// cureFor returns the cure for what a line makes again and again, or nil, and the amount that it covers.
func cureFor(l *model.Line) (*cure, model.Amount) {
	if len(l.Makers) == 0 {
		return nil, model.Amount{}
	}
	c, covered := bestFit(l)
	if covered.Objects < leastRepeats {
		return nil, model.Amount{}
	}
	return c, covered
}

// bestFit returns the cure for most of what a line allocates, if one is known.
func bestFit(l *model.Line) (*cure, model.Amount) {
	for i := range cures {
		c := &cures[i]
		var covered model.Amount
		for _, m := range l.Makers {
			// In a dependency, the line is the library's own, and only an option can change what it does.
			if c.fits(m) && (c.vias == nil || l.Owner() == model.Program) {
				covered.Bytes, covered.Objects = covered.Bytes+m.Bytes, covered.Objects+m.Objects
			}
		}
		if 2*covered.Bytes > l.Bytes {
			return c, covered
		}
	}
	if m := l.Makers[0]; l.Owner() == model.Program && m.Via == "" && !m.Pooled && m.Bytes >= leastBuffer*m.Objects {
		return &ownBuffer, m.Amount
	}
	return nil, model.Amount{}
}

// Remedy returns the known cure for what a line allocates, or "" if there is none.
func Remedy(l *model.Line) string {
	if c, _ := cureFor(l); c != nil {
		return c.remedy
	}
	return ""
}

// onReuse names the lines that have a known cure. It also returns their share of all allocated bytes.
func onReuse(r *model.Report) (tips []tip, bytesShare float64) {
	if r.Allocated == nil || r.Allocated.Samples < model.FewHeapSamples {
		return nil, 0
	}
	for i := range r.Allocated.Lines {
		l := &r.Allocated.Lines[i]
		gain, worth := l.Share, worthReusingBytes
		if r.Source != model.FromMemoryProfiles {
			gain, worth = float64(l.Nanos)/float64(max(r.CPUNanos, 1)), worthReusing
		}
		if gain < worth || l.Share < leastOfBytes || isKept(r, l) {
			continue
		}
		c, covered := cureFor(l)
		if c == nil || c == &ownBuffer && grows(r, l.Place) {
			continue
		}
		share := float64(covered.Bytes) / float64(r.Allocated.Bytes)
		tips = append(tips, tip{describe(c, l, covered.Bytes, share), gain})
		bytesShare += share
	}
	return tips, bytesShare
}

func describe(c *cure, l *model.Line, bytes int64, share float64) string {
	text := fmt.Sprintf("%s makes %s again and again, in %s: %s, or %.0f%% of all that is allocated. ",
		line(l.Place), c.thing, l.Makers[0].Function, bytesize.Format(bytes), 100*share)
	switch via := l.Makers[0].Via; {
	case l.Owner() == model.Dependency:
		return text + "That is in a dependency, so look for an option of its own to reuse them."
	case via != "" && !symbol.IsStandard(via) && !hasAnyPrefix(via, c.makers):
		return text + "If you gave it to " + via + ", " + c.remedy + ". If not, look for an option of that package's."
	}
	return strings.TrimSpace(text + strings.ToUpper(c.remedy[:1]) + c.remedy[1:] + ". " + c.aside)
}

// isKept reports whether much of what a line has allocated is still live, so that it can't be reused.
func isKept(r *model.Report, l *model.Line) bool {
	return r.Memory != nil && slices.ContainsFunc(r.Memory.Holding, func(held model.Line) bool {
		return held.Place == l.Place && 4*held.Bytes > l.Bytes
	})
}

// grows reports whether a slice or map regrows at a line. The advice on growth is then the better one.
func grows(r *model.Report, place model.Place) bool {
	return slices.ContainsFunc(r.Findings, func(f *model.Finding) bool {
		return f.Kind != model.Stack && f.Place == place && f.Nanos > 0
	})
}
