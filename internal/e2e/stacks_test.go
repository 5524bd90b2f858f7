package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

const (
	kib = 1 << 10
	mib = 1 << 20
)

// A pair is a program that prints results, built by go and by presize.
type pair struct {
	*testing.T
	emulator     []string
	stock, sized string
}

type results map[string]int

func buildPair(t *testing.T, program string, env []string, emulator ...string) pair {
	dir := t.TempDir()
	p := pair{t, emulator, filepath.Join(dir, "stock.exe"), filepath.Join(dir, "sized.exe")}
	Output(t, env, "go", "build", "-o", p.stock, program)
	Output(t, env, Presize(), "build", "-o", p.sized, program)
	return p
}

func (p pair) run(binary, scenario string, env ...string) (r results) {
	p.Helper()
	out := Output(p, append(env, "GOMAXPROCS=2"), append(p.emulator, binary, scenario)...)
	if strings.HasPrefix(out, "presize: shaking") {
		_, out, _ = strings.Cut(out, "\n")
	}
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		p.Fatalf("%v in %q", err, out)
	}
	return r
}

func (p pair) both(scenario string, env ...string) (stock, sized results) {
	p.Helper()
	return p.run(p.stock, scenario, env...), p.run(p.sized, scenario, env...)
}

func (p pair) within(r results, name string, low, high int) {
	p.Helper()
	if got, ok := r[name]; !ok || got < low || got > high {
		p.Errorf("%s is not from %d to %d in %v", name, low, high, r)
	}
}

// near allows for stacks that are already cached, or are freed meanwhile.
func (p pair) near(r results, name string, size int) {
	p.Helper()
	p.within(r, name, size*3/4, size*5/4)
}

// stockStack is what an idle goroutine takes in stock Go.
func (p pair) stockStack() int { return p.run(p.stock, "steady")["bytes"] }

func (p pair) bursts(scenario string) {
	stock, sized := p.both(scenario)
	p.within(sized, "peak", 0, stock["peak"]*110/100)
	p.within(sized, "moves", 0, stock["moves"]/500)
}

func (p pair) flood(budget int, env ...string) {
	stock, sized := p.both("flood", env...)
	// Goroutines that come and go leave a few more stacks in the runtime's own
	// caches in one run than in another.
	const noise = 256 * kib
	p.within(sized, "peak", stock["peak"]+budget/8, stock["peak"]+budget+noise)
	p.within(sized, "settled", 0, stock["settled"]*102/100)
	p.within(sized, "moves", 0, 9)
}

var behaviours = map[string]func(pair){
	"a deep site stops growing": func(p pair) {
		stock, sized := p.both("steady")
		p.within(stock, "moves", 3000, 5000)
		p.within(sized, "warming", 1, 20)
		p.within(sized, "moves", 0, 0)
		p.near(sized, "bytes", 64*kib)
	},
	"one batch learns from its own first goroutines": func(p pair) {
		p.within(p.run(p.sized, "batch"), "moves", 1, 50)
	},
	"coroutines are sized": func(p pair) { p.within(p.run(p.sized, "coroutines"), "moves", 1, 20) },
	"timers are sized":     func(p pair) { p.within(p.run(p.sized, "timers"), "moves", 1, 20) },
	"a site unlearns":      func(p pair) { p.near(p.run(p.sized, "unlearn"), "bytes", p.stockStack()) },
	"a site learns more":   func(p pair) { p.within(p.run(p.sized, "deepen"), "moves", 0, 0) },
	"two kinds start small and grow once": func(p pair) {
		stock, sized := p.both("twokinds")
		p.within(sized, "most moves", 1, 1)
		p.near(sized, "bytes", stock["bytes"])
	},
	"idle goroutines among bursts":         func(p pair) { p.bursts("bursts-go") },
	"both through WaitGroup.Go":            func(p pair) { p.bursts("bursts-waitgroup") },
	"both through errgroup":                func(p pair) { p.bursts("bursts-errgroup") },
	"both through wrappers around it":      func(p pair) { p.bursts("bursts-wrapped") },
	"a flood stays in the default budget":  func(p pair) { p.flood(64 * mib) },
	"a flood stays in a given budget":      func(p pair) { p.flood(4*mib, "PRESIZE=budget=4m") },
	"the budget follows the memory limit":  func(p pair) { p.flood(20*mib, "GOMEMLIMIT=400MiB") },
	"a given budget outranks that default": func(p pair) { p.flood(48*mib, "GOMEMLIMIT=400MiB", "PRESIZE=budget=48m") },
	"stacks in use leave the budget": func(p pair) {
		stock, sized := p.both("deepcrowd")
		p.within(sized, "moves", 0, 30)
		p.within(sized, "peak", 0, stock["peak"]*102/100)
	},
	"a collection drains the caches": func(p pair) {
		stock, sized := p.both("drain")
		p.within(sized, "cached", stock["cached"]+mib, stock["cached"]+5*mib)
		p.within(sized, "drained", 0, stock["drained"]+mib/2)
	},
	"busy workers keep their stacks and idle ones don't": func(p pair) {
		stock, sized := p.both("workers")
		p.within(stock, "moves", 2000, 6000)
		p.within(sized, "moves", 0, 20)
		p.within(sized, "idle", 0, stock["idle"]+mib/2)
	},
	"off and stacks=0 are stock Go": func(p pair) {
		for _, set := range []string{"off", "stacks=0", "minstack=64k,off", "budget=0"} {
			stock, sized := p.both("steady", "PRESIZE="+set)
			p.within(sized, "moves", stock["moves"], stock["moves"])
			p.near(sized, "bytes", stock["bytes"])
		}
	},
	"minstack is a floor": func(p pair) {
		for _, set := range []string{"minstack=32k", "stacks=0,minstack=20000"} {
			sized := p.run(p.sized, "minimum", "PRESIZE="+set)
			p.within(sized, "moves", 0, 0)
			p.near(sized, "bytes", 32*kib)
			p.near(sized, "bytes after collections", 32*kib)
		}
	},
	"maxstack is a ceiling": func(p pair) {
		sized := p.run(p.sized, "steady", "PRESIZE=maxstack=20k")
		p.near(sized, "bytes", 16*kib)
		p.within(sized, "moves", 2000, 2000)
	},
	"nothing starts above SetMaxStack": func(p pair) {
		for _, set := range []string{"PRESIZE=", "PRESIZE=minstack=64k"} {
			p.within(p.run(p.sized, "limit", set), "bytes", 8*kib, 20*kib)
			out, err := Command([]string{set}, append(p.emulator, p.sized, "overflow")...).CombinedOutput()
			if err == nil || !strings.Contains(string(out), "stack overflow") {
				p.Errorf("with %s, no overflow: %v\n%s", set, err, out)
			}
		}
	},
}

func TestStacks(t *testing.T) {
	for _, toolchain := range Toolchains {
		t.Run(toolchain, func(t *testing.T) {
			checkBehaviours(buildPair(t, "./scenario", []string{"GOTOOLCHAIN=" + toolchain}), func(string) bool { return true })
		})
	}
}

func TestStacksOnARM64(t *testing.T) {
	if runtime.GOOS != "linux" || !Has("qemu-aarch64") {
		t.Skip("needs Linux and qemu-user")
	}
	// The emulator is too slow for all of them. These cover the frame pointer
	// walk, and each way in which a stack is moved.
	checkBehaviours(buildPair(t, "./scenario", []string{"GOARCH=arm64"}, "qemu-aarch64"), func(name string) bool {
		return strings.Contains(name, "deep site") || strings.Contains(name, "wrappers") ||
			strings.Contains(name, "two kinds") || strings.Contains(name, "workers")
	})
}

func TestStacksOn386(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs linux/amd64")
	}
	// With no frame pointers, the callers of a wrapper share its site.
	checkBehaviours(buildPair(t, "./scenario", []string{"GOARCH=386"}), func(name string) bool {
		return !strings.Contains(name, "both through")
	})
}

func checkBehaviours(p pair, wanted func(name string) bool) {
	for name, check := range behaviours {
		if wanted(name) {
			p.Run(name, func(t *testing.T) { check(pair{t, p.emulator, p.stock, p.sized}) })
		}
	}
}

// manySites has more sites than the table has slots, and all of them grow.
const manySites = `package main

import "unsafe"

var done = make(chan bool)

//go:noinline
func down(n int) byte {
	var frame [500]byte
	if frame[n]++; n == 0 {
		return 0
	}
	return down(n-1) + frame[1]
}

func deep() {
	var local int
	before := uintptr(unsafe.Pointer(&local))
	down(40)
	done <- before != uintptr(unsafe.Pointer(&local))
}

func main() {
	moved := 0
	for round := range 25 {
		for _, group := range groups {
			group()
			for range 20 {
				go deep()
				if <-done && round > 0 {
					moved++
				}
			}
		}
	}
	print(moved)
}
`

func TestHotSiteAmongManySites(t *testing.T) {
	const groups, perGroup, hotGoroutines = 200, 100, 24 * 200 * 20
	source := manySites + "var groups = []func(){\n" +
		strings.Repeat("func() {\n"+strings.Repeat("go deep(); <-done\n", perGroup)+"},\n", groups) + "}\n"
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	var moved int
	out := Output(t, nil, Presize(), "run", path)
	if _, err := fmt.Sscan(out, &moved); err != nil || moved > hotGoroutines/100 {
		t.Errorf("of %d goroutines from the hot site, %s grew", hotGoroutines, out)
	}
}
