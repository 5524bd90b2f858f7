package alloc

import "github.com/presize-dev/presize/internal/rt/core"

// Largest is the size of the largest object that comes from a batch, or 0 if none does.
// It changes only while the world is stopped.
var Largest uintptr

// largestInBatch is the largest object whose pointer bits Go keeps in its span, in one word or two.
const largestInBatch = 512

// Init runs once, when there are Ps and before the first goroutine. The fast path can't know
// whether an allocation is inside runtime/secret, so it is told if that package can be used.
func Init(hasSecrets bool) {
	// The fast path counts on words of 64 bits, with the low byte first, and on knowing which stores need a barrier.
	if !core.Config.Alloc || GOARCH != "amd64" && GOARCH != "arm64" {
		return
	}
	cachesLookups = true
	// Each of these has something to do at every allocation.
	if raceenabled || msanenabled || asanenabled || runtimeFreegcEnabled || hasSecrets ||
		debug.malloc || debug.traceallocfree.Load() != 0 {
		return
	}
	sizeClass := uint8(0)
	for words := uintptr(1); words < uintptr(len(shapes)); words++ {
		if size := words * core.WordSize; roundupsize(size-core.WordSize, true) < size {
			sizeClass++
		}
		scanClasses[words] = 2 * sizeClass
		shapes[words] = shapeOf(words)
	}
	Largest, BytesInBatches = largestInBatch, unusedByLocalP
}

// Stop turns batches off for good, with the world stopped, when a trace is to show every allocation.
func Stop() {
	ReleaseEverywhere()
	Largest = 0
}
