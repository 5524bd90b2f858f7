package alloc

// lowBits returns a word whose lowest n bits are set, or all of them if n is 64 or more.
func lowBits(n uintptr) uint64 { return 1<<n - 1 }

// A shape has what is needed to repeat the pointer mask of a type that is some words long.
type shape struct {
	words  uint64 // a bit for each of its words
	starts uint64 // a bit for the first word of each element, in an array of them

	// scannedOfRest masks the bytes of an array before its last element, to those that count as scanned.
	scannedOfRest uintptr
}

// shapes is indexed by a number of words.
var shapes [largestInBatch/8 + 1]shape

func shapeOf(words uintptr) shape {
	s := shape{words: lowBits(words), scannedOfRest: ^uintptr(0)}
	for start := uintptr(0); start < 64; start += words {
		s.starts |= 1 << start
	}
	return s
}

// repeated returns the pointer mask of an array, given that of an element. The copies of the
// mask don't overlap, so one multiplication makes them all.
//
//go:nosplit
func repeated(mask uint64, element, array *shape) uint64 {
	return ((mask & element.words) * element.starts) & array.words
}

// pointerBits has a bit for each word of a span of one page.
type pointerBits [pageSize / 8 / 64]uint64

// set adds an object's mask at the index of its first word. Most masks don't reach the second
// word of bits, but to add nothing there is cheaper than to ask.
//
//go:nosplit
func (p *pointerBits) set(first uintptr, mask uint64) {
	p[first/64] |= mask << (first % 64)
	p[(first/64+1)%uintptr(len(p))] |= mask >> 1 >> (^first % 64)
}

// unset removes the bits from first up to end.
func (p *pointerBits) unset(first, end uintptr) {
	kept := lowBits(first % 64)
	for i := first / 64; i < end/64; i++ {
		p[i] &= kept
		kept = 0
	}
	if end%64 != 0 {
		p[end/64] &= kept | ^lowBits(end%64)
	}
}
