package large

import "io"

type page struct{ data [2048]byte }

var (
	table [512]int
	small [8]int
	kept  []byte
)

//go:noinline
func fill(b []byte) byte {
	b[len(b)-1]++
	return b[0]
}

func overTheLimit() byte {
	var array [200 << 10]byte      // want `array is allocated on each call, only because 200 KiB is too large`
	slice := make([]byte, 100<<10) // want `only because 100 KiB`
	pointer := new([70 << 10]byte) // want `only because 70 KiB`
	return fill(array[:]) + fill(slice) + fill(pointer[:])
}

func escapesAnyway(r io.Reader) []byte {
	var array [200 << 10]byte
	slice, returned := make([]byte, 100<<10), make([]byte, 100<<10)
	var buffer [16 << 10]byte
	kept = array[:]
	r.Read(slice)
	r.Read(buffer[:])
	return returned
}

func zeroed() byte {
	var scratch [32 << 10]byte // want `scratch takes 32 KiB of the stack, and is zeroed on each call`
	var modest [1024]byte
	return fill(scratch[:]) + fill(modest[:])
}

func relay() {
	var buffer [16 << 10]byte // want `has a stack of at least 32 KiB`
	for fill(buffer[:]) != 0 {
	}
}

func Start() { go relay() }

func ranges(pages []page) (sum int) {
	for _, v := range table { // want `range copies all 4 KiB of table`
		sum += v
	}
	for _, p := range pages { // want `range copies 2 KiB to p`
		sum += int(fill(p.data[:]))
	}
	for _, v := range &table {
		sum += v
	}
	for i := range table {
		sum += i
	}
	for _, v := range small {
		sum += v
	}
	return sum
}
