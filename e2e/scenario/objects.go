package scenario

import (
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/trace"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/presize-dev/presize/e2e/gauge"
)

// These scenarios check the objects that the allocator returns.

// A target is what an object's words point at. It is too large to share a tiny block.
type target struct {
	self uintptr
	_    uint64
	_    uint32
}

// A mixed has a pointer between other words.
type mixed[Before, After any] struct {
	First   Before
	Pointer *target
	Last    After
}

// A kind makes values of one type, alone or in an array, and returns them as a slice.
type kind func(random *rand.Rand) reflect.Value

func kindOf[T any](random *rand.Rand) reflect.Value {
	// Some arrays are just too large for a batch.
	count := 1 + random.IntN(600/int(unsafe.Sizeof(*new(T))))
	switch random.IntN(4) {
	case 0:
		return reflect.ValueOf(make([]T, count))
	case 1:
		grown := append([]T(nil), make([]T, count)...)
		return reflect.ValueOf(grown[:cap(grown)])
	}
	return reflect.ValueOf(unsafe.Slice(new(T), 1))
}

// madeAtRunTime has a pointer mask that is built when it is first needed.
func madeAtRunTime(random *rand.Rand) reflect.Value {
	typ := reflect.ArrayOf(2+random.IntN(5), reflect.TypeFor[mixed[uintptr, [2]uintptr]]())
	return reflect.SliceAt(typ, reflect.New(typ).UnsafePointer(), 1)
}

//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, typ unsafe.Pointer, needzero bool) unsafe.Pointer

// cutShort asks for less than its type, as a library may that knows the rest to be unused.
func cutShort(*rand.Rand) reflect.Value {
	// This is a size class on every target. Go clears only what is asked for, and would scan the rest.
	const size = 24
	const pointers = size / unsafe.Sizeof(uintptr(0))
	var value any = [2 * pointers]*target{}
	typ := *(*unsafe.Pointer)(unsafe.Pointer(&value))
	return reflect.ValueOf(unsafe.Slice((**target)(mallocgc(size, typ, true)), pointers))
}

// Several kinds share each size, so that an object often takes the place of one with other pointers.
var kinds = []kind{
	kindOf[byte], kindOf[[3]uint16], kindOf[[3]uint32], kindOf[uintptr], kindOf[[3]uintptr], kindOf[[9]uintptr],
	kindOf[*target], kindOf[[2]*target], kindOf[[3]*target], kindOf[[64]*target],
	kindOf[mixed[[0]uintptr, uintptr]], kindOf[mixed[uintptr, uintptr]], kindOf[mixed[[2]uintptr, *target]],
	kindOf[mixed[[4]uintptr, uintptr]], kindOf[mixed[*target, [5]uintptr]], kindOf[mixed[[8]uintptr, uintptr]],
	kindOf[mixed[uintptr, [11]uintptr]], kindOf[mixed[[25]uintptr, *target]], kindOf[mixed[[62]uintptr, *target]],
	kindOf[mixed[[0]uintptr, [63]uintptr]], madeAtRunTime, cutShort,
}

// forEachLeaf visits the numbers and pointers in a value, by their addresses.
func forEachLeaf(v reflect.Value, visit func(reflect.Kind, unsafe.Pointer)) {
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			forEachLeaf(v.Index(i), visit)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			forEachLeaf(field, visit)
		}
	default:
		visit(v.Kind(), v.Addr().UnsafePointer())
	}
}

func newTarget() *target {
	t := new(target)
	t.self = ^uintptr(unsafe.Pointer(t))
	return t
}

// fillObject points each pointer at a target of its own, and gives each uintptr the address of a decoy.
func fillObject(object reflect.Value, decoy *target) {
	forEachLeaf(object, func(kind reflect.Kind, leaf unsafe.Pointer) {
		switch kind {
		case reflect.Pointer:
			*(**target)(leaf) = newTarget()
		case reflect.Uintptr:
			*(*uintptr)(leaf) = uintptr(unsafe.Pointer(decoy))
		default:
			*(*byte)(leaf) = ^byte(uintptr(leaf))
		}
	})
}

func isIntact(object reflect.Value, decoy *target) bool {
	ok := true
	forEachLeaf(object, func(kind reflect.Kind, leaf unsafe.Pointer) {
		switch kind {
		case reflect.Pointer:
			ok = ok && (*(**target)(leaf)).self == ^*(*uintptr)(leaf)
		case reflect.Uintptr:
			ok = ok && (decoy == nil || *(*uintptr)(leaf) == uintptr(unsafe.Pointer(decoy)))
		default:
			ok = ok && *(*byte)(leaf) == ^byte(uintptr(leaf))
		}
	})
	return ok
}

func isZero(object reflect.Value) bool {
	for i := range object.Len() {
		if !object.Index(i).IsZero() {
			return false
		}
	}
	return true
}

// disturbances take a P's spans away from it, or change how it must allocate.
var disturbances = []func(*rand.Rand){
	func(*rand.Rand) { runtime.GC() },
	func(*rand.Rand) { runtime.ReadMemStats(new(runtime.MemStats)) },
	func(random *rand.Rand) { runtime.GOMAXPROCS(1 + random.IntN(5)) },
	func(*rand.Rand) {
		nowhere := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
		debug.WriteHeapDump(nowhere.Fd())
		must(0, nowhere.Close())
	},
	func(*rand.Rand) {
		// Another goroutine may be tracing already.
		if trace.Start(io.Discard) == nil {
			trace.Stop()
		}
	},
}

var objectCount = flag.Int("objects", 40_000, "for objects: how many each goroutine makes")

// Objects keeps a changing set of small objects of many layouts, through frequent collections and
// other disturbances. A missing pointer bit damages a target, and a stale one keeps a decoy alive.
var Objects = gauge.Define("objects", func() (r struct{ NotZero, Damaged, DecoysAlive, MostInBatches int }) {
	const goroutines, keptByEach = 4, 500
	debug.SetGCPercent(10)
	var notZero, damaged atomic.Int32
	var kept [goroutines][keptByEach]reflect.Value
	var decoys [goroutines]weak.Pointer[target]
	var mostInBatches [goroutines]int
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			random, decoy := rand.New(rand.NewPCG(uint64(g), 0)), newTarget()
			decoys[g] = weak.Make(decoy)
			for range *objectCount {
				place := &kept[g][random.IntN(keptByEach)]
				if place.IsValid() && !isIntact(*place, decoy) {
					damaged.Add(1)
				}
				*place = kinds[random.IntN(len(kinds))](random)
				if !isZero(*place) {
					notZero.Add(1)
				}
				fillObject(*place, decoy)
				if random.IntN(1000) == 0 {
					mostInBatches[g] = max(mostInBatches[g], inBatches())
					disturbances[random.IntN(len(disturbances))](random)
				}
			}
		})
	}
	wg.Wait()
	gauge.AwaitOthers()
	gauge.Collect(3)
	for g := range goroutines {
		r.MostInBatches = max(r.MostInBatches, mostInBatches[g])
		if decoys[g].Value() != nil {
			r.DecoysAlive++
		}
		for _, object := range kept[g] {
			if object.IsValid() && !isIntact(object, nil) {
				damaged.Add(1)
			}
		}
	}
	r.NotZero, r.Damaged = int(notZero.Load()), int(damaged.Load())
	return r
})
