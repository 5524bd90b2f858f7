package render

import (
	"fmt"
	"strconv"
	"time"
)

// Number writes commas between the thousands.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted writes a number with its noun, in the plural if need be.
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent writes a share to one decimal place.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Rounded keeps three digits.
func Rounded(n int64) int64 {
	unit := int64(1)
	for n/unit >= 1000 {
		unit *= 10
	}
	return (n + unit/2) / unit * unit
}

// Duration writes a time to three digits.
func Duration(nanos int64) string { return time.Duration(Rounded(nanos)).String() }
