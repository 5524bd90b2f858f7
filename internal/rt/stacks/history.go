package stacks

// A history is the last 16 sizes seen, the newest in the low bits. It is one
// word, so it needs no lock, and it stops changing while the sizes repeat, so a
// stable site writes nothing.
type history uint64

const historyLen = 64 / classBits

func (h history) with(c class) history {
	return h<<classBits | history(c)
}

func (h history) full() bool {
	return h>>(64-classBits) != 0
}

// sorted returns the n sizes of h, the smallest first.
func (h history) sorted() (sizes [historyLen]class, n int) {
	for ; h != 0; h >>= classBits {
		c := class(h) & largestClass
		i := n
		for ; i > 0 && sizes[i-1] > c; i-- {
			sizes[i] = sizes[i-1]
		}
		sizes[i] = c
		n++
	}
	return sizes, n
}

// stepped reports whether a full history shows a change in progress: its newest
// sizes, at least two, are all above the rest or all below. A steady mix seldom
// looks like that.
func (h history) stepped() bool {
	for newest := 2; newest <= historyLen-2; newest++ {
		newLow, newHigh := (h & (1<<(newest*classBits) - 1)).bounds()
		oldLow, oldHigh := (h >> (newest * classBits)).bounds()
		if newLow > oldHigh || newHigh < oldLow {
			return true
		}
	}
	return false
}

func (h history) bounds() (low, high class) {
	for low = largestClass; h != 0; h >>= classBits {
		c := class(h) & largestClass
		low, high = min(low, c), max(high, c)
	}
	return low, high
}
