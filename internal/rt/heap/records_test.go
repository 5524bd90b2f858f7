package heap

import "testing"

// steadyAt returns the count of a program that has long had some records, and no more.
func steadyAt(inUse uint64) *recordCount {
	r := new(recordCount)
	r.endCycle(inUse)
	r.endCycle(inUse)
	return r
}

func expectAllowed(t *testing.T, r *recordCount, inUse, want uint64) {
	t.Helper()
	if got := r.allowed(inUse, 0, most); got != want {
		t.Errorf("with %d records in use, %d bytes are allowed, want %d", inUse, got, want)
	}
}

func TestLongLivedRecordsCostNothing(t *testing.T) {
	expectAllowed(t, steadyAt(100_000), 100_000, most)
}

func TestOneNewRecordCutsTheHeadroomForTheRestOfTheCycle(t *testing.T) {
	r := steadyAt(10)
	expectAllowed(t, r, 11, most/3-recordPenalty)
	expectAllowed(t, r, 10, most/3-recordPenalty)
	expectAllowed(t, r, 1_000_000, 0)
}

func TestRecordsThatAreCancelledCostOneCycle(t *testing.T) {
	r := steadyAt(10)
	expectAllowed(t, r, 50, most/3-40*recordPenalty)
	r.endCycle(10)
	for range 3 {
		expectAllowed(t, r, 50, most)
		r.endCycle(30)
	}
}

// A lazy sweeper frees old records as fast as the program makes new ones.
func TestRecordsThatReplaceDeadOnesAreNew(t *testing.T) {
	r := steadyAt(110)
	r.swept.Add(100)
	expectAllowed(t, r, 110, most/3-100*recordPenalty)
}

func TestHeadroomComesBackOnceTheLastDeadObjectIsGone(t *testing.T) {
	r := steadyAt(10)
	r.endCycle(20)
	// The first cycle finds the objects dead, and the second those that they pointed to.
	for _, inUse := range []uint64{15, 10} {
		r.swept.Add(5)
		expectAllowed(t, r, inUse, most/3)
		r.endCycle(inUse)
	}
	expectAllowed(t, r, 10, most/3)
	r.endCycle(10)
	expectAllowed(t, r, 10, most)
}
