package report

import (
	"fmt"
	"strconv"
	"time"
)

// number writes commas between the thousands.
func number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// rounded keeps three digits.
func rounded(n int64) int64 {
	unit := int64(1)
	for n/unit >= 1000 {
		unit *= 10
	}
	return (n + unit/2) / unit * unit
}

func duration(nanos int64) string { return time.Duration(rounded(nanos)).String() }
