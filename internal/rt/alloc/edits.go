package alloc

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/patch"
)

//go:embed *.go
var source embed.FS

// Feature returns the part of the patch that allocates in batches and walks stacks faster.
func Feature() patch.Feature {
	return patch.Feature{Name: "alloc", Targets: []patch.Target{
		{
			ImportPath: "runtime",
			Added:      []patch.Folder{{Name: "alloc", Prefix: "presizeAlloc", Source: source, Dir: "."}},
			Patch: patch.Patch{
				Fields: []patch.Field{{Struct: "mcache", Decl: "presizeBatches presizeAllocCache"}},
				Funcs:  slices.Concat(entryPoints, batches, walks, prefetches),
			},
		},
		// From Go 1.27, the compiler calls a function of its own for each of the smallest sizes.
		{ImportPath: "runtime", OnlyWith: "mallocgcTinySC2", Patch: patch.Patch{Funcs: sizedEntryPoints()}},
		// GOEXPERIMENT=nogreenteagc scans objects, and not spans.
		{ImportPath: "runtime", OnlyWith: "scanObjectsSmall", Patch: patch.Patch{Funcs: []patch.Func{spanQueue}}},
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
	code := "if size-1 < presizeAllocLargest { c := presizeAllocLocal(); " + pieces + " }"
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

var batches = []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "worldStarted()", Before: "presizeAllocInit(goexperiment.RuntimeSecret)"},
	}},
	{
		Name: "mcache.nextFree", Params: "spanClass",
		Prologue: "if v := presizeAllocBeforeNextFree(c, spc); v != 0 { return v, c.alloc[spc], false }",
		Edits:    []patch.Edit{{Anchor: "s.allocCount++", After: "presizeAllocFill(c, spc, s)"}},
	},
	{Name: "mspan.writeHeapBitsSmall", Params: "uintptr, uintptr, *_type", Edits: ownBitsOnly},
	{Name: "mcache.releaseAll", Prologue: "presizeAllocRelease(c)"},
	{Name: "setGCPhase", Params: "uint32", Prologue: "presizeAllocReleaseEverywhere()"},
	{Name: "traceSnapshotMemory", Params: "uintptr", Prologue: "presizeAllocStop()"},
}

func cached(name, params string, calls ...string) patch.Func {
	fn := patch.Func{Name: name, Params: params}
	for _, arguments := range calls {
		edit := patch.Edit{Anchor: "pcvalue" + arguments, Replace: "presizeAllocLookup" + arguments}
		fn.Edits = append(fn.Edits, edit)
	}
	return fn
}

var walks = []patch.Func{
	cached("funcspdelta", "funcInfo, uintptr", "(f, f.pcsp, targetpc, true)"),
	cached("pcdatavalue", "funcInfo, uint32, uintptr", "(f, pcdatastart(f, table), targetpc, true)"),
	cached("pcdatavalue1", "funcInfo, uint32, uintptr, bool", "(f, pcdatastart(f, table), targetpc, strict)"),
	cached("funcline1", "funcInfo, uintptr, bool", "(f, f.pcfile, targetpc, strict)", "(f, f.pcln, targetpc, strict)"),
}

var prefetches = []patch.Func{
	{Name: "scanstack", Params: "*g, *gcWork", Edits: []patch.Edit{
		{Anchor: "var state stackScanState", Before: "presizeAllocPrefetchFrames(gp, gp.stack.hi-scannedSize)"},
	}},
	{Name: "spanSet.pop", Edits: []patch.Edit{{
		Anchor: "block.spans[bottom].StoreNoWB(nil)",
		After: "if presizeAllocEnabled && bottom+2 < spanSetBlockEntries { " +
			"presizeAllocPrefetchForSweeping(block.spans[bottom+1].Load(), block.spans[bottom+2].Load()) }",
	}}},
}

var spanQueue = patch.Func{Name: "spanQueue.tryGetFast", Edits: []patch.Edit{{
	Anchor: "q.head++",
	After: "if presizeAllocEnabled && q.tail-q.head > 1 { " +
		"presizeAllocPrefetchForScanning(uintptr(q.ring[(q.head+1)%uint32(len(q.ring))])) }",
}}}
