package alloc

import (
	"math/rand/v2"
	"testing"
)

const entry = 0x1000

// A decoder stands in for pcvalue, and counts the times that it has had to read a table.
type decoder struct {
	values  []int32
	decoded int
}

func newDecoder(t *testing.T, values ...int32) *decoder {
	t.Cleanup(func() { clear(answers[:]) })
	return &decoder{values: values}
}

func (d *decoder) decode(table uint32, pc uintptr) int32 {
	return d.values[rand.New(rand.NewPCG(uint64(table), uint64(pc))).IntN(len(d.values))]
}

func (d *decoder) lookUp(table uint32, pc uintptr) int32 {
	key := KeyOf(funcInfo{entryOff: entry}, table, pc)
	value, found := Recall(key)
	if !found {
		d.decoded++
		value = d.decode(table, pc)
		Remember(key, value)
	}
	return value
}

func TestLookupAnswersAsTheTablesDo(t *testing.T) {
	// These reach past both ends of what an answer can hold.
	d := newDecoder(t, -2, -1, 0, 1, 77, 1<<valueBits-2, 1<<valueBits-1, 1<<30)
	random := rand.New(rand.NewPCG(4, 4))
	// Half of the questions differ from another only in a bit that an answer has no room for.
	for range 200_000 {
		table := uint32(random.IntN(100) | random.IntN(2)<<tableBits)
		pc := uintptr(entry - 1 + random.IntN(100) + random.IntN(2)<<distanceBits)
		if got, want := d.lookUp(table, pc), d.decode(table, pc); got != want {
			t.Fatalf("table %#x at %#x: %d, want %d", table, pc, got, want)
		}
	}
}

func TestAThousandFramesAreSeldomDecodedTwice(t *testing.T) {
	d := newDecoder(t, -1)
	const frames, walks = 1000, 100
	for range walks {
		random := rand.New(rand.NewPCG(5, 5))
		for range frames {
			d.lookUp(uint32(1+random.IntN(1<<20)), uintptr(entry+random.IntN(2000)))
		}
	}
	// About one frame in forty shares its pair with two others.
	if d.decoded > frames+frames*walks/20 {
		t.Errorf("%d lookups decoded a table %d times", frames*walks, d.decoded)
	}
}

// Go needs the pc at which these two start, which the cache doesn't keep.
func TestARestartIsNotRemembered(t *testing.T) {
	for _, restart := range []int32{-3, -4} {
		d := newDecoder(t, restart)
		d.lookUp(1, entry)
		d.lookUp(1, entry)
		if d.decoded != 2 {
			t.Errorf("%d came from the cache", restart)
		}
	}
}
