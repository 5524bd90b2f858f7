package alloc

import (
	"math/rand/v2"
	"testing"
)

const entry = 0x401000

// fakeTables gives Lookup tables whose values reach past both ends of what an answer can hold.
// It returns the number of times that they have been decoded.
func fakeTables(t *testing.T) (f funcInfo, decoded *int) {
	values := []int32{-2, -1, 0, 1, 77, 1<<valueBits - 2, 1<<valueBits - 1, 1 << 30}
	decoded = new(int)
	pcvalue = func(_ funcInfo, table uint32, pc uintptr, _ bool) (int32, uintptr) {
		*decoded++
		random := rand.New(rand.NewPCG(uint64(table), uint64(pc)))
		return values[random.IntN(len(values))], entry
	}
	Enabled = true
	t.Cleanup(func() { clear(answers[:]) })
	return funcInfo{datap: &firstmoduledata, entry: func() uintptr { return entry }}, decoded
}

func TestLookupAnswersAsTheTablesDo(t *testing.T) {
	f, _ := fakeTables(t)
	random := rand.New(rand.NewPCG(4, 4))
	// Half of the questions differ from another only in a bit that an answer has no room for.
	for range 200_000 {
		table := uint32(random.IntN(100) | random.IntN(2)<<tableBits)
		pc := uintptr(entry - 1 + random.IntN(100) + random.IntN(2)<<distanceBits)
		want, _ := pcvalue(f, table, pc, true)
		if got, _ := Lookup(f, table, pc, true); got != want {
			t.Fatalf("table %#x at %#x: %d, want %d", table, pc, got, want)
		}
	}
}

func TestAThousandFramesAreSeldomDecodedTwice(t *testing.T) {
	f, decoded := fakeTables(t)
	pcvalue = func(funcInfo, uint32, uintptr, bool) (int32, uintptr) { *decoded++; return -1, entry }
	const frames, walks = 1000, 100
	for range walks {
		random := rand.New(rand.NewPCG(5, 5))
		for range frames {
			Lookup(f, uint32(1+random.IntN(1<<20)), uintptr(entry+random.IntN(2000)), true)
		}
	}
	// About one frame in forty shares its pair with two others.
	if *decoded > frames+frames*walks/20 {
		t.Errorf("%d lookups decoded a table %d times", frames*walks, *decoded)
	}
}

func TestAFailedLookupIsNotRemembered(t *testing.T) {
	f, decoded := fakeTables(t)
	pcvalue = func(funcInfo, uint32, uintptr, bool) (int32, uintptr) { *decoded++; return -1, 0 }
	Lookup(f, 1, entry, false)
	Lookup(f, 1, entry, true)
	if *decoded != 2 {
		t.Error("the strict lookup had no chance to report the failure")
	}
}
