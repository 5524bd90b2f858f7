package harness

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	waits, collectionsBegun atomic.Uint64
	collecting              sync.Mutex
)

// collect returns after a whole collection. Its callers share one, and take turns, because
// goroutines that are in runtime.GC together spin while they wait for each other's sweeping.
func collect() {
	begun := collectionsBegun.Load()
	collecting.Lock()
	defer collecting.Unlock()
	if collectionsBegun.CompareAndSwap(begun, begun+1) {
		runtime.GC()
	}
}

// Later calls release on another goroutine, after some whole collections. The caller then waits
// for that, so the collections find it waiting however busy the machine is.
//
//go:noinline
func Later(collections int, release func()) {
	waits.Add(1)
	go func() {
		for range collections {
			collect()
		}
		release()
	}()
}

// After returns a channel that is closed after some collections.
func After(collections int) <-chan struct{} {
	done := make(chan struct{})
	Later(collections, func() { close(done) })
	return done
}

// Under calls body under a frame of a size.
//
//go:noinline
func Under[Frame any](body func()) {
	var frame Frame
	body()
	runtime.KeepAlive(&frame)
}

// Steady calls body on a stack that stock Go neither moves nor frees while anything that body made can be
// marked. It must be called near the top of a stack. With a Frame of 1,300 bytes stock Go settles on a stack
// of 8 KiB, and with 3,500 on one of 16 KiB. Either leaves 5 KiB for body, which must need no more.
func Steady[Frame any](body func()) {
	Under[Frame](func() {
		Under[[6000]byte](func() {})
		// Each collection halves the stack, which may have started at the average size of deep ones.
		<-After(5)
		body()
		// Until body's garbage is swept, the conservative scan of a preempted frame may mark it.
		<-After(2)
	})
}

// Write adds a letter to a copy of a Builder, under a frame of a size. The result points just beyond that dead
// frame. Write panics unless the Builder is empty, or was last written to at that very depth of this stack.
//
//go:noinline
func Write[Frame any](b strings.Builder, x int) strings.Builder {
	var frame Frame
	b = write(b, x)
	runtime.KeepAlive(&frame)
	return b
}

//go:noinline
func write(b strings.Builder, x int) strings.Builder {
	b.WriteByte('a' + byte(x%26))
	return b
}
