package observe

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
	"unsafe"

	"github.com/presize-dev/presize/internal/rt/core"
	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	m.Run()
}

// The hooks keep addresses as integers, so these are variables that never move.
var (
	arenaMemory [layout.MaxSize / layout.WordSize]uint64
	processors  [3]p
)

// A fakeRuntime gives bodies to the functions of runtime_stub.go. It has one thread, and a clock
// that only the test moves. The function at a pc is named after it, and has that many bytes of frame.
type fakeRuntime struct {
	thread  m
	now     int64
	random  uint32
	printed []byte
}

var functionNames = map[uintptr]string{}

// nameAt always returns the same string, since the arena knows one by its address.
func nameAt(pc uintptr) string {
	if functionNames[pc] == "" {
		functionNames[pc] = fmt.Sprint("main.f", pc)
	}
	return functionNames[pc]
}

// startRecording starts a new recording, on the main goroutine of a new fakeRuntime.
func startRecording() *fakeRuntime {
	r := &fakeRuntime{now: 1e9}
	r.fakeThreads()
	r.fakeSymbols()
	clear(arenaMemory[:arena.length/layout.WordSize])
	clear(arena.index[:])
	arena.length = 0
	arena.full.Store(false)
	sampleBlocks.Store(0)
	disableMemoryProfiling, MemProfileRate = true, 0
	sysAllocOS = func(uintptr, string) unsafe.Pointer { return unsafe.Pointer(&arenaMemory) }
	memstats.other_sys.add = func(int64) {}
	GOARCH, buildVersion, argslice = runtime.GOARCH, "go1.0", []string{"./program"}

	core.Config.Record, core.Config.Stacks, core.Config.Trace = true, true, false
	r.runOn(0, r.newGoroutine(1))
	StartRecording()
	return r
}

func (r *fakeRuntime) fakeThreads() {
	gomaxprocs, allp = int32(len(processors)), nil
	for i := range processors {
		processors[i] = p{mcache: new(mcache)}
		allp = append(allp, &processors[i])
	}
	getg = func() *g { return r.thread.curg }
	systemstack = func(work func()) { work() }
	held := map[*mutex]bool{}
	lock = func(l *mutex) {
		if held[l] {
			panic("a lock was taken twice")
		}
		held[l] = true
	}
	unlock = func(l *mutex) { held[l] = false }
	nanotime = func() int64 { return r.now }
	nextSample = func() int64 { return int64(MemProfileRate) }
	cheaprand = func() uint32 { return r.random }
	write = func(_ uintptr, text unsafe.Pointer, n int32) int32 {
		r.printed = append(r.printed, unsafe.Slice((*byte)(text), n)...)
		return n
	}
}

func (r *fakeRuntime) fakeSymbols() {
	var lastPC uintptr
	yes, no := func() bool { return true }, func() bool { return false }
	findfunc = func(pc uintptr) funcInfo {
		lastPC = pc
		return funcInfo{valid: yes}
	}
	funcname = func(funcInfo) string { return nameAt(lastPC) }
	funcMaxSPDelta = func(funcInfo) int32 { return int32(lastPC) }
	newInlineUnwinder = func(_ funcInfo, pc uintptr) (inlineUnwinder, inlineFrame) {
		return inlineUnwinder{
			next:     func(inlineFrame) inlineFrame { return inlineFrame{valid: no} },
			srcFunc:  func(inlineFrame) srcFunc { return srcFunc{name: func() string { return nameAt(pc) }} },
			fileLine: func(inlineFrame) (string, int) { return "main.go", int(pc) },
		}, inlineFrame{valid: yes}
	}
}

// newGoroutine returns one that starts in a function, on a stack of 2 KiB with 100 bytes in use.
func (r *fakeRuntime) newGoroutine(function uintptr) *g {
	gp := &g{m: &r.thread, goid: 7, startpc: function, calls: []uintptr{function}}
	gp.stack.hi = 1 << 30
	gp.stack.lo, gp.sched.sp, gp.sched.pc = gp.stack.hi-2048, gp.stack.hi-100, function
	return gp
}

func (r *fakeRuntime) runOn(processor int, gp *g) {
	r.thread.curg, r.thread.p = gp, puintptr(unsafe.Pointer(&processors[processor]))
}

// moveStack does what copystack would, in some time.
func (r *fakeRuntime) moveStack(gp *g, to uintptr, nanos int64) {
	from, timer := gp.stack.hi-gp.stack.lo, StartTimer()
	r.now += nanos
	gp.stack.lo = gp.stack.hi - to
	StackMoved(gp, from, timer)
}

func readBack(t interface{ Fatal(...any) }) *recording.Recording {
	data, _ := Snapshot()
	rec, err := recording.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return rec
}
