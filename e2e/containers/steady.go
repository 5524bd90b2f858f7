// Package containers has the scenarios that grow slices, buffers and maps.
package containers

import (
	"bytes"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/presize-dev/presize/e2e/gauge"
)

type point struct{ x, y, z int64 }

// Each function that fills a container is a site of its own.

//go:noinline
func fillSlice(n int) any {
	var s []point
	for i := range int64(n) {
		s = append(s, point{i, i, i})
	}
	return s
}

//go:noinline
func fillMap(n int) any {
	m := map[int]int{}
	for i := range n {
		m[i] = i
	}
	return m
}

var (
	kept []byte
	last any
)

// steady has containers that always end at one size.
var steady = map[string]func(){
	"slice":     func() { last = fillSlice(3000) },
	"map":       func() { last = fillMap(600) },
	"large map": func() { last = fillMap(6000) },
	"1 KiB": func() {
		kept = nil
		for i := range 1024 {
			kept = append(kept, byte(i))
		}
	},
	"several sites": func() {
		kept = nil
		for range 500 {
			kept = append(kept, "key"...)
			kept = append(kept, '=')
			kept = append(kept, "value,"...)
		}
	},
	"queue": func() {
		kept = nil
		for i := range 4000 {
			kept = append(kept, byte(i), byte(i))[1:]
		}
	},
	"buffer": func() {
		var b bytes.Buffer
		for range 2000 {
			b.WriteString("0123456789")
		}
	},
	"builder": func() {
		var b strings.Builder
		for range 2000 {
			b.WriteString("0123456789")
		}
	},
	"builder's Grow": func() {
		var b strings.Builder
		for range 2000 {
			b.Grow(10)
			b.WriteString("0123456789")
		}
	},
	"slices.Grow": func() {
		kept = nil
		for range 2000 {
			kept = slices.Grow(kept, 10)[:len(kept)+10]
		}
	},
	"reflect": func() {
		v := reflect.ValueOf(&kept).Elem()
		v.SetZero()
		for range 2000 {
			v.Grow(10)
			v.SetLen(v.Len() + 10)
		}
	},
}

func memStats() (s runtime.MemStats) {
	runtime.ReadMemStats(&s)
	return s
}

func liveHeap() int {
	runtime.GC()
	return int(memStats().HeapAlloc)
}

// A Cost is what one container allocates on average, learning included.
type Cost struct {
	Kind               string
	Allocations, Bytes int
}

func costOf(kind string) Cost {
	const containers = 1000
	fill, before := steady[kind], memStats()
	for range containers {
		fill()
	}
	after := memStats()
	runtime.KeepAlive(last)
	allocations, allocated := after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
	return Cost{kind, int(allocations / containers), int(allocated / containers)}
}

// Allocations gives the cost of every kind of steady container.
var Allocations = gauge.Define("allocations", func() (r struct {
	All             []Cost
	Slice, Map, KiB Cost
}) {
	byKind := map[string]Cost{}
	for _, kind := range slices.Sorted(maps.Keys(steady)) {
		// Arrays of zeroes stay charged until a collection, and could leave the next kind no allowance.
		runtime.GC()
		byKind[kind] = costOf(kind)
		r.All = append(r.All, byKind[kind])
	}
	r.Slice, r.Map, r.KiB = byKind["slice"], byKind["map"], byKind["1 KiB"]
	return r
})

// UnderBallast makes short-lived containers beside a heap so large that it never collects.
var UnderBallast = gauge.Define("ballast", func() (r struct{ Slice, Map Cost }) {
	ballast := make([]byte, 512<<20)
	runtime.GC()
	r.Slice, r.Map = costOf("slice"), costOf("map")
	runtime.KeepAlive(ballast)
	return r
})
