package harness

import "strconv"

// These are the types of keys, elements and messages. Each is made from a number, and gives it
// back. Between them they take every variant of a map's code.
type (
	// Word has 64 bits.
	Word int64
	// Half has 32 bits.
	Half int32
	// Text has a pointer and a length.
	Text string
	// Wide is too large for registers, and a map keeps it behind a pointer.
	Wide struct {
		numbers [20]int
		text    Text
	}
	// Boxed is a pointer to the heap.
	Boxed struct{ number *int }
)

// NewWord returns the Word for a number.
func NewWord(n int) Word { return Word(n) }

// NewHalf returns the Half for a number.
func NewHalf(n int) Half { return Half(n) }

// NewText returns the Text for a number.
func NewText(n int) Text { return Text(strconv.Itoa(n)) }

// NewWide returns the Wide for a number.
//
//go:noinline
func NewWide(n int) Wide { return Wide{numbers: [20]int{0: n, 19: -n}, text: NewText(n)} }

// NewBoxed returns a Boxed for a number.
//
//go:noinline
func NewBoxed(n int) Boxed { return Boxed{&n} }

// Number undoes NewWord.
func (w Word) Number() int { return int(w) }

// Number undoes NewHalf.
func (h Half) Number() int { return int(h) }

// Number undoes NewText.
//
//go:noinline
func (t Text) Number() int {
	n, err := strconv.Atoi(string(t))
	if err != nil {
		panic(err)
	}
	return n
}

// Number undoes NewWide.
func (w Wide) Number() int { return w.numbers[0] + w.numbers[19] + w.text.Number() }

// Number undoes NewBoxed.
func (b Boxed) Number() int { return *b.number }

// Fill writes bytes that depend on x.
//
//go:noinline
func Fill(bytes []byte, x int) {
	for i := range bytes {
		bytes[i] = byte(x + i)
	}
}

// Sum returns a checksum of bytes.
//
//go:noinline
func Sum(bytes []byte) (sum int) {
	for _, b := range bytes {
		sum = sum*31 + int(b)
	}
	return sum
}
