package compare

import (
	"bufio"
	"io"
	"regexp"
	"strconv"
)

// A collection is one line of the collector's trace.
type collection struct {
	live, roots float64 // bytes
	goal        float64 // the one that it ran under
	floating    float64 // the part of live that was allocated while it marked, and so may well be garbage
	isCounted   bool    // Go began it by itself, and after any warm-up

	// These are times while it marked: that of all Ps, and the parts that went to assists and to workers.
	available, assists, workers float64
}

var traceLine = regexp.MustCompile(`\+(?P<clock>[\d.]+)\+[\d.]+ ms clock, ` +
	`[\d.]+\+(?P<assists>[\d.]+)/(?P<background>[\d.]+)/(?P<idle>[\d.]+)\+[\d.]+ ms cpu, ` +
	`(?P<start>\d+)->(?P<end>\d+)->(?P<live>\d+) MB, (?P<goal>\d+) MB goal, ` +
	`(?P<stacks>\d+) MB stacks, (?P<globals>\d+) MB globals, (?P<procs>\d+) P(?P<forced> \(forced\))?`)

func readCollections(trace io.Reader, isWarm bool) (all []collection) {
	lines := bufio.NewReader(trace)
	for {
		line, err := lines.ReadString('\n')
		if match := traceLine.FindStringSubmatch(line); match != nil {
			all = append(all, collectionOf(match, isWarm))
		}
		if err != nil {
			return all
		}
	}
}

func collectionOf(match []string, isWarm bool) collection {
	const mebibyte = 1 << 20
	number := func(name string) float64 {
		value, _ := strconv.ParseFloat(match[traceLine.SubexpIndex(name)], 64)
		return value
	}
	return collection{
		live:      number("live") * mebibyte,
		roots:     (number("stacks") + number("globals")) * mebibyte,
		goal:      number("goal") * mebibyte,
		floating:  min(max(number("end")-number("start"), 0), number("live")) * mebibyte,
		isCounted: isWarm && match[traceLine.SubexpIndex("forced")] == "",
		available: number("clock") * number("procs"),
		assists:   number("assists"),
		workers:   number("background") + number("idle"),
	}
}

// under returns the collection as it would be under some variables. A low GOGC holds a program back with assists.
// With more room it runs freely while the workers mark, so more floats, and the next goal multiplies that.
func (c collection) under(env Env) collection {
	if c.assists == 0 || c.available == 0 {
		return c
	}
	// Workers get a quarter of a long collection. Both floors keep a short one from seeming to have had nothing.
	quarter := c.available / 4
	program := max(c.available-c.assists-c.workers, quarter)
	unassisted := (program + c.assists) * (1 + c.assists/max(c.workers, quarter))
	reachable := c.live - c.floating
	live := reachable + c.floating*unassisted/program

	// Go starts to mark no sooner than 70% of the way to its goal, which bounds what can float.
	if floatingShare := 0.3 * float64(env.GCPercent()) / 100; floatingShare >= 0 && floatingShare < 1 {
		live = min(live, reachable/(1-floatingShare))
	}
	c.live = max(c.live, live)
	return c
}
