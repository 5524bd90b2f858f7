// Package bytesize writes a number of bytes for people to read.
package bytesize

import (
	"math"
	"strconv"
)

var units = []string{"B", "KiB", "MiB", "GiB", "TiB"}

// Format returns a size in the largest unit that it fills, to one decimal place at
// most: "999 B", "1.5 KiB" or "32 MiB".
func Format(bytes int64) string {
	value, unit := float64(bytes), 0
	// Rounding comes first, so that one byte short of 1 MiB is not "1024 KiB".
	for math.Abs(toTenths(value)) >= 1024 && unit < len(units)-1 {
		value /= 1024
		unit++
	}
	return strconv.FormatFloat(toTenths(value), 'f', -1, 64) + " " + units[unit]
}

// Rough returns an estimate, with two significant digits in its unit.
func Rough(bytes float64) string {
	unit := math.Pow(1024, math.Floor(math.Log(max(bytes, 1))/math.Log(1024)))
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(bytes/unit, 'g', 2, 64), 64) // it was just formatted
	return Format(int64(math.Round(rounded * unit)))
}

// Between returns a range of estimates: "24 MiB to 33 MiB" or, from next to nothing, "up to 33 MiB".
func Between(low, high float64) string {
	if low <= high/20 {
		return "up to " + Rough(high)
	}
	return Rough(low) + " to " + Rough(high)
}

func toTenths(value float64) float64 { return math.RoundToEven(10*value) / 10 }
