package alloc

import "github.com/presize-dev/presize/internal/rt/core"

// IsPossible says that words have 64 bits, with the low byte first, and that it is known which stores need
// a barrier. The fast path counts on those.
const IsPossible = GOARCH == "amd64" || GOARCH == "arm64"

// Enabled turns on all that does not need batches. It is set once, before the first goroutine.
var Enabled bool

// Largest is the size of the largest object that comes from a batch, or 0 if none does.
// It changes only while the world is stopped.
var Largest uintptr

// largestInBatch is the largest object whose pointer bits Go keeps in its span, in one word or two.
const largestInBatch = 512

// IsGo127 is set before Init, in Go 1.27 and later.
var IsGo127 bool

// Init runs once, when there are Ps and before the first goroutine. The fast path can't know
// whether an allocation is inside runtime/secret, so it is told if that package can be used.
func Init(hasSecrets bool) {
	if !core.Config.Alloc || !IsPossible {
		return
	}
	Enabled = true
	// With several sections of code, a function's entry can't be told from its offset alone.
	if len(firstmoduledata.textsectmap) <= 1 {
		CachedModule = &firstmoduledata
	}
	// Each of these has something to do at every allocation.
	if raceenabled || msanenabled || asanenabled || runtimeFreegcEnabled || hasSecrets ||
		debug.malloc || debug.traceallocfree.Load() != 0 {
		return
	}
	// Go 1.26 has other sized entry points, as an experiment, and those have no fast path.
	if sizeSpecializedMallocEnabled && !IsGo127 {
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
	if !IsGo127 {
		// Go 1.26 counts an array of pointers as one word to scan, and a metric shows that.
		shapes[1].scannedOfRest = 0
	}
	Largest = largestInBatch
}

// Stop turns batches off for good, with the world stopped, when a trace is to show every allocation.
func Stop() {
	ReleaseEverywhere()
	Largest = 0
}
