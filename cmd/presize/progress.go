package main

import (
	"fmt"
	"io"
	"time"

	"github.com/presize-dev/presize/internal/render"
)

// A log gets a line with the time left no more often than this, since a round may take a fraction of a second.
const logEvery = 5 * time.Second

// progress is one line that is rewritten on a terminal, and a few lines in a log.
type progress struct {
	out     io.Writer
	inPlace bool

	deadline time.Time // the user's limit, if any
	expected time.Time // the end by the latest estimate, if any
	lastTime time.Time // of the last line that came with an estimate
}

// show says what is being done. left is for the whole run, or zero if there is no new estimate.
func (p *progress) show(doing string, left time.Duration) { p.showAt(time.Now(), doing, left) }

func (p *progress) showAt(now time.Time, doing string, left time.Duration) {
	if left > 0 {
		p.expected = now.Add(left)
		if !p.inPlace && now.Sub(p.lastTime) < logEvery {
			return
		}
		p.lastTime = now
	}
	line := "presize: " + render.Plain(doing)
	if end := p.end(now); end.After(now) {
		line += fmt.Sprintf(", up to %v left", max(end.Sub(now).Round(time.Second), time.Second))
	}
	p.clear()
	if !p.inPlace {
		line += "\n"
	}
	fmt.Fprint(p.out, line)
}

// warn leaves a line that stays.
func (p *progress) warn(text string) {
	p.clear()
	fmt.Fprintln(p.out, "presize: warning:", render.Plain(text))
}

// end returns the earlier of the estimate and the deadline. It is the zero time with neither.
func (p *progress) end(now time.Time) time.Time {
	if p.expected.After(now) && (p.deadline.IsZero() || p.expected.Before(p.deadline)) {
		return p.expected
	}
	return p.deadline
}

func (p *progress) clear() {
	if p.inPlace {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
