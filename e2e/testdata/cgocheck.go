// Cgocheck counts the deep goroutines, of 100, in which cgo's check finds a pointer that C must not be given.
package main

/*
#cgo noescape use
#cgo nocallback use
typedef struct { int *inner; } box;
static void use(box *b) {}
*/
import "C"

import "github.com/presize-dev/presize/e2e/gauge"

var unpinned = new(C.int)

func isCaught() (caught bool) {
	defer func() { caught = recover() != nil }()
	onStack := [1]C.box{{inner: unpinned}}
	C.use(&onStack[0])
	return false
}

func main() {
	caught, results := 0, make(chan bool)
	for range 100 {
		go gauge.Descend(10, func() { results <- isCaught() })
		if <-results {
			caught++
		}
	}
	println(caught)
}
