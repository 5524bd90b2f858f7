package containers

import (
	"bytes"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

// isLive has the keys that the next collection marks.
var isLive = map[uintptr]bool{}

type markBit bool

func (b markBit) isMarked() bool { return bool(b) }

func standInForTheRuntime() {
	lockWithRank, unlock = func(*mutex, int) {}, func(*mutex) {}
	memequal = func(a, b unsafe.Pointer, size uintptr) bool {
		return bytes.Equal(unsafe.Slice((*byte)(a), size), unsafe.Slice((*byte)(b), size))
	}
	roundupsize = func(size uintptr, _ bool) uintptr {
		const sizeClass = 256
		return (size + sizeClass - 1) / sizeClass * sizeClass
	}
	span := &mspan{
		objIndex:         func(address uintptr) uintptr { return address },
		markBitsForIndex: func(key uintptr) interface{ isMarked() bool } { return markBit(isLive[key]) },
	}
	spanOfHeap = func(uintptr) *mspan { return span }
}

// A container is a model of one that has skipped.
type container interface {
	key() uintptr
	skip(planID) (admitted bool)
	// add gives it more elements. It reports false if they don't fit.
	add(t *rapid.T) bool
	// excess is how many more bytes it takes than it would in stock Go, at the most.
	excess() int
}

func ticketFor(plan planID, stock uintptr) Ticket {
	return skipTicket | Ticket(plan) | Ticket(stock)<<32
}

type modelArray struct {
	memory              []byte
	stock, length, unit uintptr
}

func newArray(stock, size, unit uintptr) *modelArray {
	return &modelArray{memory: make([]byte, size*unit), stock: stock, length: 1, unit: unit}
}

func (a *modelArray) size() uintptr { return uintptr(len(a.memory)) / a.unit }

func (a *modelArray) key() uintptr { return uintptr(unsafe.Pointer(&a.memory[len(a.memory)-1])) }

func (a *modelArray) skip(plan planID) bool {
	return FollowArray(ticketFor(plan, a.stock), &a.memory[0], int(a.length), int(a.size()), a.unit, true)
}

func (a *modelArray) fillTo(length uintptr, last byte) {
	a.length = length
	a.memory[length*a.unit-1] |= last
}

func (a *modelArray) add(t *rapid.T) bool {
	length := rapid.UintptrRange(a.length, a.size()+1).Draw(t, "length")
	if length > a.size() {
		return false
	}
	a.fillTo(length, rapid.ByteRange(0, 1).Draw(t, "last byte"))
	return true
}

func (a *modelArray) excess() int {
	return int(roundupsize(a.size()*a.unit, true) - roundupsize(max(a.length, a.stock)*a.unit, true))
}

// A modelMap's table has only its count.
type modelMap struct {
	directory         *uint16
	stock, size, unit uintptr
}

func newMap(stock, size, unit uintptr) *modelMap { return &modelMap{new(uint16), stock, size, unit} }

func (m *modelMap) key() uintptr { return uintptr(unsafe.Pointer(&m.directory)) }

func (m *modelMap) skip(plan planID) bool { return enterMap(m.key(), plan, m.stock, m.size, m.unit) }

func (m *modelMap) add(t *rapid.T) bool {
	// The charge turns on whether the table is more than half full.
	most := uint16(elementsIn(m.size))
	*m.directory = max(*m.directory, rapid.SampledFrom([]uint16{0, most / 2, most/2 + 1, most}).Draw(t, "count"))
	return true
}

func (m *modelMap) excess() int {
	inStockGo := m.stock
	for elementsIn(inStockGo) < uintptr(*m.directory) {
		inStockGo *= 2
	}
	return int((m.size - inStockGo) * m.unit)
}

func drawContainer(t *rapid.T) container {
	if rapid.Bool().Draw(t, "is a map") {
		stock := uintptr(64) << rapid.IntRange(0, 3).Draw(t, "stock")
		size := min(stock<<rapid.IntRange(1, 4).Draw(t, "doublings"), slotsInTable)
		return newMap(stock, size, rapid.UintptrRange(9, 190).Draw(t, "unit"))
	}
	unit := rapid.UintptrRange(1, 300).Draw(t, "unit")
	size := largestSkip / unit >> rapid.IntRange(0, 10).Draw(t, "halvings")
	return newArray(rapid.UintptrRange(1, size-1).Draw(t, "stock"), size, unit)
}

// emptyLedger has a collection find every container dead.
func emptyLedger() {
	clear(isLive)
	Collected()
}

// made keeps every container allocated, so that no two have the same key.
var made []container

func admit(c container, plan planID) bool {
	made = append(made, c)
	isLive[c.key()] = c.skip(plan)
	return isLive[c.key()]
}

func checkTheSums(t rapid.TB) {
	var charges, survivors int32
	for i := range ledger.buckets {
		for way, e := range &ledger.buckets[i].entries {
			if ledger.buckets[i].keys[way] == 0 {
				continue
			}
			charges += e.charge
			if e.age == survivorAge {
				survivors += e.charge
			}
		}
	}
	if got := ledger.charged.Load(); got != charges || got > allowance {
		t.Fatalf("%d bytes are charged, and the entries have %d", got, charges)
	}
	if got := plans[0].survivors.Load() + plans[1].survivors.Load(); got != survivors {
		t.Fatalf("the plans have %d bytes of survivors, and the entries have %d", got, survivors)
	}
}

func TestUnusedCapacityStaysWithinTheBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		emptyLedger()
		made = nil
		var live []container
		pick := func(t *rapid.T) int {
			if len(live) == 0 {
				t.Skip("none is live")
			}
			return rapid.IntRange(0, len(live)-1).Draw(t, "container")
		}
		kill := func(i int) {
			delete(isLive, live[i].key())
			live = slices.Delete(live, i, i+1)
		}
		t.Repeat(map[string]func(*rapid.T){
			"skip": func(t *rapid.T) {
				if c := drawContainer(t); admit(c, planID(rapid.IntRange(0, 1).Draw(t, "plan"))) {
					live = append(live, c)
				}
			},
			"add": func(t *rapid.T) {
				if i := pick(t); !live[i].add(t) {
					leave(live[i].key())
					kill(i)
				}
			},
			"die":     func(t *rapid.T) { kill(pick(t)) },
			"review":  func(*rapid.T) { reviewLedger() },
			"collect": func(*rapid.T) { Collected() },
			"": func(t *rapid.T) {
				checkTheSums(t)
				excess := 0
				for _, c := range live {
					excess += c.excess()
				}
				if charged := int(ledger.charged.Load()); excess > charged || excess > Bound {
					t.Fatalf("containers take %d bytes more than in stock Go, and %d are charged", excess, charged)
				}
			},
		})
	})
}

func TestASpentAllowanceComesBackWithUseOrDeath(t *testing.T) {
	for name, free := range map[string]func(*modelArray){
		"use":    func(a *modelArray) { a.fillTo(a.size(), 1); reviewLedger() },
		"growth": func(a *modelArray) { leave(a.key()) },
		"death":  func(*modelArray) { emptyLedger() },
	} {
		emptyLedger()
		first := newArray(1, largestSkip, 1)
		if !admit(first, 0) || admit(newArray(1, largestSkip, 1), 0) {
			t.Fatal("the allowance must hold one of the largest skips, and not two")
		}
		free(first)
		if !admit(newArray(1, largestSkip, 1), 0) {
			t.Errorf("%s refunded nothing", name)
		}
		checkTheSums(t)
	}
}

func TestAPlanWhoseSkipsSurviveLeavesTheAllowanceToOthers(t *testing.T) {
	emptyLedger()
	admit(newArray(1, 2*survivorsLimit, 1), 0)
	maySkip := func(p *plan) bool {
		p.size.Store(leastCharge)
		return affordable(p, 1, 1) == leastCharge
	}
	for collections := range survivorAge + 1 {
		if got := maySkip(&plans[0]); got != (collections < survivorAge) {
			t.Errorf("after %d collections, whether the plan may skip is %t", collections, got)
		}
		Collected()
	}
	if !maySkip(&plans[1]) {
		t.Error("another plan may not skip")
	}
}

func TestHalfOfTheAllowanceIsKeptForSafeSizes(t *testing.T) {
	emptyLedger()
	p := &plans[1]
	p.size.Store(8000)
	p.safeSize.Store(5000)
	if size := affordable(p, 100, 1); size != 8000 {
		t.Errorf("with an empty ledger, the size is %d", size)
	}
	admit(newArray(1, allowance*2/3, 1), 0)
	if size := affordable(p, 100, 1); size != 5000 {
		t.Errorf("with two thirds spent, the size is %d", size)
	}
}
