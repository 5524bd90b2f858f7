package sizing

// A history is the last 16 sizes seen, the newest in the low bits. It is one
// word, so it needs no lock, and it stops changing while the sizes repeat, so a
// steady site writes nothing.
type history uint64

const historyLen = 64 / classBits

func (h history) with(c Class) history {
	return h<<classBits | history(c)
}

func (h history) full() bool {
	return h>>(64-classBits) != 0
}

// sorted returns the n sizes of h, the smallest first.
func (h history) sorted() (sizes [historyLen]Class, n int) {
	for ; h != 0; h >>= classBits {
		c := Class(h) & LargestClass
		i := n
		for ; i > 0 && sizes[i-1] > c; i-- {
			sizes[i] = sizes[i-1]
		}
		sizes[i] = c
		n++
	}
	return sizes, n
}
