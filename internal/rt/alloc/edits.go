package alloc

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go marks/*.go
var source embed.FS

// Feature returns the part of the patch that allocates in batches and walks stacks faster.
func Feature() patch.Feature {
	return patch.Feature{Name: "alloc", Targets: []patch.Target{
		{
			ImportPath: "runtime",
			Added:      []patch.Folder{{Name: "alloc", Prefix: "presizeAlloc", Source: source, Dir: "."}},
			Patch: patch.Patch{
				Fields:  []patch.Field{{Struct: "mcache", Decl: "presizeBatches presizeAllocCache"}},
				Funcs:   slices.Concat(entryPoints, batches, walks, prefetches),
				Callers: knownCallers,
			},
			Harsh:      harshPatch,
			Amendments: amendments,
		},
		// From Go 1.27, the compiler calls a function of its own for each of the smallest sizes.
		{ImportPath: "runtime", OnlyWith: "mallocgcTinySC2", Patch: patch.Patch{Funcs: sizedEntryPoints()}},
		// GOEXPERIMENT=nogreenteagc scans objects, and not spans.
		{
			ImportPath: "runtime", OnlyWith: "scanObjectsSmall",
			Added: []patch.Folder{{Name: "marks", Prefix: "presizeMarks", Source: source, Dir: "marks"}},
			Patch: patch.Patch{Funcs: marking}, Amendments: everyHeapIsLarge,
		},
	}}
}

// These are the pieces of the fast path. Each returns an object, or falls through to Go's path.
const (
	takeTiny = `
		if offset := presizeAllocTinyOffset(c, size); offset+size <= maxTinySize && c.tiny != 0 {
			return presizeAllocJoinTiny(c, offset, size)
		};
		if b := &c.presizeBatches[tinySpanClass]; b.IsReady(c) { return presizeAllocStartTiny(c, b.Take(c), size) }`

	takePlain = `if b := BATCH; b.IsReady(c) { return b.Take(c) }`

	takeValue = `
		if b := BATCH; presizeAllocHasMask(typ) && b.IsReady(c) {
			x := b.Take(c);
			b.SetPointers(x, presizeAllocMask(typ));
			presizeAllocPublish(c, typ.PtrBytes);
			return x
		}`

	takeArray = `
		if b := BATCH; needzero && typ.Size_ <= size && presizeAllocHasMask(typ) && b.IsReady(c) {
			x := b.Take(c);
			b.SetPointers(x, presizeAllocArrayMask(typ, size));
			presizeAllocPublish(c, presizeAllocArrayScanned(typ, size));
			return x
		}`
)

func from(batch, take string) string { return strings.Replace(take, "BATCH", batch, 1) }

// fastPath guards some pieces, and puts them on one line, since the patch adds none.
func fastPath(pieces string) string {
	code := "if presizeAllocIsPossible && size-1 < presizeAllocLargest { c := presizeAllocLocal(); " + pieces + " }"
	return strings.Join(strings.Fields(code), " ")
}

// anySize returns the fast path of a function that takes any size and type.
func anySize(hasPointers, takeWithPointers string) string {
	return fastPath(fmt.Sprintf("if %s { %s } else if size < maxTinySize { %s } else { %s }", hasPointers,
		from("c.presizeBatches.For(size, 0)", takeWithPointers), takeTiny,
		from("c.presizeBatches.For(size, 1)", takePlain)))
}

const mallocParams = "uintptr, *_type, bool"

var entryPoints = []patch.Func{
	{Name: "newobject", Params: "*_type", Prologue: "size := typ.Size_; " + anySize("typ.PtrBytes != 0", takeValue)},
	{Name: "mallocgc", Params: mallocParams, Prologue: anySize("typ != nil && typ.PtrBytes != 0", takeArray)},
}

func sizedEntryPoints() []patch.Func {
	const largestSizeClass = 7
	funcs := []patch.Func{
		{Name: "schedinit", Edits: []patch.Edit{{Anchor: "gcinit()", After: "presizeAllocIsGo127 = true"}}},
		{Name: "mallocgcTinySC2", Params: mallocParams, Prologue: fastPath(takeTiny)},
		{Name: "mallocgcSmallScanSlowPath", Params: mallocParams + ", spanClass, uintptr", Edits: ownBitsOnly},
	}
	add := func(name string, spanClass int, take string, edits []patch.Edit) {
		funcs = append(funcs, patch.Func{
			Name: fmt.Sprint(name, spanClass/2), Params: mallocParams, Edits: edits,
			Prologue: fastPath(from(fmt.Sprintf("&c.presizeBatches[%d]", spanClass), take)),
		})
	}
	for sizeClass := 1; sizeClass <= largestSizeClass; sizeClass++ {
		add("mallocgcSmallScanNoHeaderSC", 2*sizeClass, takeArray, ownBitsOnly)
		// Without pointers, an object of the first size is tiny.
		if sizeClass > 1 {
			add("mallocgcSmallNoScanSC", 2*sizeClass+1, takePlain, nil)
		}
	}
	return funcs
}

// A caller by linkname can ask for a size that is no multiple of its type. Go's path then sets pointer
// bits of the next object, and clears them when it allocates that. The fast path clears none.
var ownBitsOnly = []patch.Edit{
	{Anchor: "dst := unsafe.Pointer(dstBase)", Before: "src = presizeAllocOwnBits(src, span)"},
}

const ifBatching = "if presizeAllocIsPossible && presizeAllocLargest != 0 "

var batches = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "worldStarted()", Before: "presizeAllocInit(goexperiment.RuntimeSecret)"},
	}},
	{
		Name: "mcache.nextFree", Params: "spanClass",
		Prologue: ifBatching +
			"{ if v := presizeAllocBeforeNextFree(c, spc); v != 0 { return v, c.alloc[spc], false } }",
		Edits: []patch.Edit{{
			Anchor: "s.allocCount++",
			After:  ifBatching + "{ return presizeAllocAfterNextFree(v, spc, checkGCTrigger) }",
		}},
	},
	{Name: "mspan.writeHeapBitsSmall", Params: "uintptr, uintptr, *_type", Edits: ownBitsOnly},
	{Name: "mcache.releaseAll", Prologue: "presizeAllocRelease(c)"},
	{Name: "setGCPhase", Params: "uint32", Prologue: "presizeAllocReleaseEverywhere()"},
	{Name: "traceSnapshotMemory", Params: "uintptr", Prologue: "presizeAllocStop()"},
}

const (
	ifCached = "if presizeAllocIsPossible && f.datap == presizeAllocCachedModule && f.datap != nil "
	key      = "presizeAllocKeyOf(f, off, targetpc)"
)

var walks = []patch.Func{
	{
		Name: "pcvalue", Params: "funcInfo, uint32, uintptr, bool",
		Prologue: ifCached + "{ if value, found := presizeAllocRecall(" + key + "); found { return value, 0 } }",
		Edits: []patch.Edit{
			{Anchor: "e := &cache.entries[ck]", Before: ifCached + "{ presizeAllocRemember(" + key + ", val) }"},
		},
	},
}

var knownCallers = []patch.Callers{
	{
		Of:       "pcvalue",
		Only:     []string{"funcline1", "funcspdelta", "pcdatavalue", "pcdatavalue1", "pcdatavalue2"},
		Protects: noStartingPC,
	},
	{Of: "pcdatavalue2", Only: []string{"isAsyncSafePoint"}, Protects: noStartingPC},
}

const noStartingPC = "a cached answer lacks the pc at which its value starts"

var harshPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{{Anchor: "worldStarted()", Before: "presizeAllocInitHarsh()"}}},
	{Name: "setGCPhase", Params: "uint32", Prologue: "presizeAllocCheckNoBatches()"},
}}

// In the harsh mode each batch is checked. Some answers are decoded again, and compared with the cache's.
var amendments = patch.Patch{Funcs: []patch.Func{
	{Name: "presizeAllocAfterNextFree", Params: "gclinkptr, spanClass, bool", Edits: []patch.Edit{
		{Anchor: "presizeAllocFill(c, class, span)", After: "presizeAllocCheckBatch(c, class)"},
	}},
	{
		Name: "presizeAllocRecall", Params: "uint64",
		Prologue: "if presizeIsHarsh && cheaprand()%8 == 0 { return 0, false }",
	},
	{
		Name: "presizeAllocRemember", Params: "uint64, int32",
		Prologue: "presizeAllocCheckAnswer(key, value)",
	},
}}

var prefetches = []patch.Func{
	{Name: "scanstack", Params: "*g, *gcWork", Prologue: "if presizeAllocEnabled { presizeAllocPrefetchFrames(gp) }"},
	{Name: "spanSet.pop", Edits: []patch.Edit{{
		Anchor: "block.spans[bottom].StoreNoWB(nil)",
		After: "if presizeAllocEnabled && bottom+2 < spanSetBlockEntries { " +
			"presizeAllocPrefetchForSweeping(block.spans[bottom+1].Load(), block.spans[bottom+2].Load()) }",
	}}},
}

const ifHeapIsLarge = "if presizeAllocIsPossible && presizeMarksIsHeapLarge "

var marking = []patch.Func{
	{Name: "setGCPhase", Params: "uint32", Prologue: "presizeMarksNoteHeap()"},
	{
		Name: "scanSpan", Params: "objptr, *gcWork",
		Prologue: "if presizeAllocEnabled { presizeMarksPrefetchQueue(&gcw.spanq) }",
		Edits: []patch.Edit{{
			// The buffer now has the pointers of a span in which much is marked.
			Anchor: "gcw.heapScanWork += int64(objsMarked) * int64(elemsize)",
			After: ifHeapIsLarge +
				"{ for _, p := range gcw.ptrBuf[:nptrs] { presizeMarksPrefetch(heapArenaOf(p), p) } }",
		}},
	},
	{
		Name: "scanObjectsSmall", Params: "uintptr, uintptr, uint16, *gcWork, *gc.ObjMask",
		Edits: []patch.Edit{{
			// The buffer has the addresses of pointers. This runs before the first is read.
			Anchor: "p = *(*uintptr)(unsafe.Pointer(p))",
			Before: ifHeapIsLarge + "&& p == gcw.ptrBuf[0] " +
				"{ for _, p := range gcw.ptrBuf[:nptrs] { " +
				"if p = *presizeWordAt(p); p != 0 { presizeMarksPrefetch(heapArenaOf(p), p) } } }",
		}},
	},
	{
		Name: "scanObject", Params: "uintptr, *gcWork",
		Edits: []patch.Edit{{
			// In an array, a later element has a pointer at the same place as this one.
			Anchor: "scanSize = addr - b + goarch.PtrSize",
			After: ifHeapIsLarge + "&& tp.typ != nil && scanSize+8*tp.typ.Size_ <= n " +
				"{ if p := *presizeWordAt(addr + 8*tp.typ.Size_); p != 0 { presizeMarksPrefetch(heapArenaOf(p), p) } }",
		}},
	},
}

// So the harsh mode prefetches in every test.
var everyHeapIsLarge = patch.Patch{Funcs: []patch.Func{{
	Name:     "presizeMarksNoteHeap",
	Prologue: "if presizeIsHarsh { presizeMarksIsHeapLarge = presizeAllocEnabled; return }",
}}}
