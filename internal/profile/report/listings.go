package report

import (
	"fmt"

	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// A listing ranks lines of source by one measure.
type listing struct {
	Title string
	Rows  []row
	More  int64 // that are not shown
}

type row struct {
	model.Place
	Share          float64
	Amount, Detail string
	isMinor        bool // so it is shown only if all are asked for
}

// A line with a smaller share is minor.
const leastListed = 0.02

// listings returns who allocates, who holds and who sleeps, as far as a report knows.
func listings(r *model.Report, top int) (all []listing) {
	add := func(title string, rows []row) {
		l := listing{Title: title}
		for _, row := range rows {
			if top == 0 || len(l.Rows) < top && !row.isMinor {
				l.Rows = append(l.Rows, row)
			} else {
				l.More++
			}
		}
		if len(l.Rows) > 0 {
			all = append(all, l)
		}
	}
	if a := r.Allocated; a != nil {
		when := "since the start"
		if a.WindowNanos > 0 {
			when = "that collections counted in " + render.Duration(a.WindowNanos)
		} else if r.Source != model.FromRecordings {
			when = "from the start to a recent collection"
		}
		add(fmt.Sprintf("Lines that allocate most, of %s %s", bytesize.Format(a.Bytes), when), lineRows(a.Lines))
	}
	if m := r.Memory; m != nil {
		add("Lines that hold most, of "+bytesize.Format(m.LiveHeap())+" of live heap", lineRows(m.Holding))
		add("Where goroutines sleep, of "+render.Number(m.Sleepers)+" that are waiting", sleepRows(m))
	}
	return all
}

func lineRows(lines []model.Line) []row {
	rows := make([]row, len(lines))
	for i, l := range lines {
		detail := "about " + render.Counted(render.Rounded(l.Objects), "object")
		if len(l.Makers) > 0 && l.Makers[0].Function != l.Function {
			share := float64(l.Makers[0].Bytes) / float64(max(l.Bytes, 1))
			detail += fmt.Sprintf("; %.0f%% is made in %s", 100*share, l.Makers[0].Function)
		}
		isMinor := l.Share < leastListed || l.Bytes < leastMentioned
		rows[i] = row{l.Place, l.Share, bytesize.Format(l.Bytes), detail, isMinor}
	}
	return rows
}

func sleepRows(m *model.Memory) []row {
	rows := make([]row, len(m.Sleeping))
	for i, l := range m.Sleeping {
		share := float64(l.Goroutines) / float64(max(m.Sleepers, 1))
		rows[i] = row{l.Place, share, render.Number(l.Goroutines), "waiting on " + l.On, share < leastListed}
	}
	return rows
}
