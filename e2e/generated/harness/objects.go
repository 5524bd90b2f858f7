package harness

import (
	"reflect"
	"runtime"
	"strconv"
	"sync/atomic"
)

var objects atomic.Uint64

// decoy is an address in the unused end of a large object's pages. Every uintptr holds it, so the
// collector crashes if it takes one for a pointer.
var (
	large = make([]byte, 33<<10)
	decoy = uint64(reflect.ValueOf(large).Pointer()) + 34<<10
)

// Churn keeps up to 128 objects from several allocators across collections, and returns a checksum of
// what they held. Each round drops a third of them, so that the next puts new ones in the holes.
func Churn(count int, allocators ...func(n int) any) (sum int) {
	// A store to the stack has no write barrier, so only the allocator marks what is made during a collection.
	var onStack [128]any
	kept := onStack[:count]
	for round := range 3 {
		go collect()
		for i := range kept {
			if kept[i] == nil {
				kept[i] = allocators[i%len(allocators)](i / len(allocators))
				objects.Add(1)
			}
			if i/len(allocators)%3 == round {
				kept[i] = nil
				runtime.Gosched()
			}
		}
		<-After(1)
		for _, object := range kept {
			sum = sum*31 + checksum(reflect.ValueOf(object))
		}
	}
	return sum
}

// Populate fills the memory that a pointer or slice refers to, and returns its argument.
// It panics unless that memory is zero.
func Populate(memory any, n int) any {
	populate(reflect.Indirect(reflect.ValueOf(memory)), n)
	return memory
}

func populate(v reflect.Value, n int) {
	if isCompound := v.Kind() == reflect.Struct || v.Kind() == reflect.Array; v.CanSet() && !isCompound && !v.IsZero() {
		panic("new memory is not zero, in a " + v.Type().String())
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			populate(v.Field(i), n+i)
		}
	case reflect.Array, reflect.Slice:
		if v.Kind() == reflect.Slice && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), n%7, n%7))
		}
		for i := range v.Len() {
			populate(v.Index(i), n+i)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), n)
	case reflect.Interface:
		v.Set(reflect.ValueOf(uint32(n + 256)))
	case reflect.String:
		v.SetString(strconv.Itoa(n * n))
	case reflect.Uintptr:
		v.SetUint(decoy)
	default:
		v.SetUint(uint64(n + 1))
	}
}

// checksum covers all that a value leads to.
func checksum(v reflect.Value) (sum int) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			sum = sum*31 + checksum(field)
		}
	case reflect.Array, reflect.Slice, reflect.String:
		for i := range v.Len() {
			sum = sum*31 + checksum(v.Index(i))
		}
	case reflect.Pointer, reflect.Interface:
		sum = checksum(v.Elem())
	case reflect.Func:
		sum = checksum(reflect.ValueOf(v.Interface().(func() any)()))
	case reflect.Uintptr:
		sum = int(v.Uint() - decoy)
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		sum = int(v.Uint())
	}
	return sum
}
