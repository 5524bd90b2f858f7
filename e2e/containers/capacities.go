package containers

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/presize-dev/presize/e2e/gauge"
)

// Capacities hashes every capacity that appends and buffers go through, and those
// that make gives.
var Capacities = gauge.Define("capacities", func() (r struct{ Grown, Made uint32 }) {
	grown, made := fnv.New32(), fnv.New32()
	for range 50 {
		var buffer bytes.Buffer
		var builder strings.Builder
		kept = nil
		for i := range 2000 {
			kept = append(kept, byte(i))
			buffer.WriteByte(0)
			builder.Grow(1)
			builder.WriteByte(0)
			fmt.Fprint(grown, cap(kept), buffer.Cap(), builder.Cap())
			fmt.Fprint(made, cap(make([]byte, i/2, i)))
		}
	}
	r.Grown, r.Made = grown.Sum32(), made.Sum32()
	return r
})

// LessCapacity counts the slices that end with less capacity than in stock Go.
var LessCapacity = gauge.Define("lesscap", func() (less int) {
	for range 200 {
		kept = nil
		for i := range 1024 {
			kept = append(kept, byte(i))
		}
		if stock := 1408; cap(kept) < stock {
			less++
		}
	}
	return less
})

// Alias has a bug that hides while its slice happens to be full. It counts the wrong results.
var Alias = gauge.Define("alias", func() (wrong int) {
	for range 20 {
		kept = append([]byte(nil), "usr/bin/"...)
		if bytes.Equal(append(kept, 'a'), append(kept, 'b')) {
			wrong++
		}
	}
	return wrong
})
