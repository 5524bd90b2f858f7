package tune

import (
	"slices"

	"github.com/presize-dev/presize/internal/compare"
)

// points returns what each option costs. It returns none where memory was not measured.
func (t trial) points() (points []compare.Point) {
	for _, o := range t.options {
		arm := t.arm(o)
		if arm.CPU == nil || arm.Memory == nil {
			continue
		}
		build := compare.Presize
		if o.isStock {
			build = compare.Stock
		}
		points = append(points, compare.Point{
			Arm:       arm.Name,
			Build:     build,
			Settings:  o.settings(),
			Env:       o.env,
			CPU:       arm.CPU.Ratio,
			Memory:    arm.Memory.Ratio,
			Confirmed: !t.byMedians,
		})
	}
	return points
}

// refreshed returns a screening's points, with those of the confirmation in their place or after them.
func refreshed(screened, confirmed []compare.Point) []compare.Point {
	points := slices.Clone(screened)
	for _, fresh := range confirmed {
		if i := slices.IndexFunc(points, func(p compare.Point) bool { return p.Arm == fresh.Arm }); i >= 0 {
			points[i] = fresh
		} else {
			points = append(points, fresh)
		}
	}
	return points
}
