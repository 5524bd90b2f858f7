package lab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/internal/render/chart"
)

// A declaration is a way to get memory that may stay on the stack.
type declaration struct {
	key, title, code string

	// These are the largest size known to stay on the stack, and the smallest known not to.
	fits, escapes int
}

func limits(w *workshop, e *Experiment) error {
	const huge = 64 << 20 // no compiler keeps this much on the stack
	variable := &declaration{"largest_variable", "Largest variable on the stack", "var x [%d]byte; use(x[:])", 0, huge}
	withNew := &declaration{"largest_new", "Largest new on the stack", "use(new([%d]byte)[:])", 0, huge}
	withMake := &declaration{"largest_make", "Largest make on the stack", "use(make([]byte, %d))", 0, huge}
	declarations := []*declaration{variable, withNew, withMake}
	for {
		narrowed, err := w.narrow(declarations)
		if err != nil {
			return err
		}
		if !narrowed {
			break
		}
	}
	s, err := w.watchStacks()
	if err != nil {
		return err
	}

	e.row("", "bytes")
	e.Chart = &chart.Chart{Title: "Bytes, on a log scale", Bars: true, Log: true}
	e.Chart.Series = []chart.Series{{Name: "bytes"}}
	add := func(key, title string, bytes int) {
		e.Values[key] = bytes
		e.row(title, strconv.Itoa(bytes))
		e.Chart.Labels = append(e.Chart.Labels, title)
		e.Chart.Series[0].Values = append(e.Chart.Series[0].Values, float64(bytes))
	}
	for _, d := range declarations {
		add(d.key, d.title, d.fits)
	}
	add("starting_stack", "Starting stack", s.grown[0])
	add("overflow_limit", "Overflow limit", s.overflow)
	e.Values["growth"], e.Values["shrinking"], e.Values["large_frame_copies"] = s.grown, s.shrunk, s.largeFrameCopies
	e.row("Growing, a copy each", list(s.grown))
	e.row("Shrinking, a collection each", list(s.shrunk))
	e.row("Copies for one frame of 60000", strconv.Itoa(s.largeFrameCopies))
	e.Advice = fmt.Sprintf("Keep a variable to %d bytes and a make to %d, or it goes to the heap. "+
		"Taking a new stack to %s costs %d copies in small frames, and %d in one large frame.",
		variable.fits, withMake.fits, sizeLabel(s.grown[len(s.grown)-1]), len(s.grown)-1, s.largeFrameCopies)
	return nil
}

var escapesAt = regexp.MustCompile(`sizes\.go:(\d+):\d+: (moved to heap|.* escapes to heap)`)

// narrow has the compiler try several sizes of each declaration at once, a line
// each, and reports whether there was anything left to try.
func (w *workshop) narrow(declarations []*declaration) (bool, error) {
	const tries = 16
	type try struct {
		*declaration
		size int
	}
	lines := []string{"package sizes", "//go:noinline", "func use(b []byte) { b[0]++ }"}
	tried := map[int]try{}
	for _, d := range declarations {
		step := max((d.escapes-d.fits)/tries, 1)
		for size := d.fits + step; size < d.escapes; size += step {
			lines = append(lines, fmt.Sprintf("func F%d() { "+d.code+" }", len(lines), size))
			tried[len(lines)] = try{d, size}
		}
	}
	if len(tried) == 0 {
		return false, nil
	}
	dir := filepath.Join(w.Dir, "sizes")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return false, err
	}
	if err := os.WriteFile(filepath.Join(dir, "sizes.go"), []byte(strings.Join(lines, "\n")), 0o666); err != nil {
		return false, err
	}
	said, err := w.goBuild([]string{w.stockGo}, strings.TrimSpace(w.GCFlags+" -m"), "./sizes")
	for _, m := range escapesAt.FindAllStringSubmatch(said, -1) {
		line, _ := strconv.Atoi(m[1])
		if t, ok := tried[line]; ok {
			t.escapes = min(t.escapes, t.size)
		}
	}
	for _, t := range tried {
		if t.size < t.escapes {
			t.fits = max(t.fits, t.size)
		}
	}
	return true, err
}

type stackFacts struct {
	grown, shrunk              []int // each size in turn
	largeFrameCopies, overflow int
}

var (
	traceLine    = regexp.MustCompile(`(grow|shrink) (\d+) KiB -> (\d+) KiB, \d+ bytes in use, in main\.(\w+)`)
	overflowLine = regexp.MustCompile(`exceeds (\d+)-byte limit`)
)

// watchStacks reads presize's trace of a runtime that has sizing off. A program
// can see that its stack has moved, but not how often.
func (w *workshop) watchStacks() (s stackFacts, err error) {
	trace, err := w.run(sized, "off,trace=1", "stacks", nil)
	if err != nil {
		return s, err
	}
	for _, m := range traceLine.FindAllStringSubmatch(trace, -1) {
		verb, function := m[1], m[4]
		from, _ := strconv.Atoi(m[2])
		to, _ := strconv.Atoi(m[3])
		follow := func(sizes *[]int) {
			if len(*sizes) == 0 {
				*sizes = []int{from << 10}
			}
			*sizes = append(*sizes, to<<10)
		}
		switch {
		case verb == "grow" && function == "smallFrames":
			follow(&s.grown)
		case verb == "shrink" && function == "growThenWait":
			follow(&s.shrunk)
		case verb == "grow" && function == "largeFrame":
			s.largeFrameCopies++
		}
	}
	crash, err := w.run(stock, "", "overflow", nil)
	m := overflowLine.FindStringSubmatch(crash)
	if m == nil || len(s.grown) == 0 {
		return s, errors.Join(errors.New("the specimen's stack did not grow and overflow"), err)
	}
	s.overflow, err = strconv.Atoi(m[1])
	return s, err
}
