package main

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/compare"
)

// The programs check their own results, so it is enough to run each at a tiny size.
func TestTheIdleLoadsWork(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	dir := t.TempDir()
	if _, err := output(nil, "go", "build", "-o", dir, "./idlework/..."); err != nil {
		t.Fatal(err)
	}
	stock := func(program string) compare.Arm {
		return compare.Arm{Binary: filepath.Join(dir, filepath.Base(program))}
	}
	for _, load := range slices.Concat(idleServers, idleProcesses, restingLoads, chatLoads) {
		load.count, load.window = 20, 0
		load.args = strings.Replace(load.args, "burst", "-hold 0 burst", 1)
		r, err := load.run(t.Context(), stock(load.program), stock(networkProgram), 0)
		if err != nil || r.resident <= 0 {
			t.Errorf("%s: got %.0f resident bytes, %v", load.name, r.resident, err)
		}
	}
	for _, w := range wakings {
		w.sleepers = 20
		if _, err := w.run(t.Context(), []compare.Arm{stock(aloneProgram)}, 0); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
	line, err := output(nil, stock(aloneProgram).Binary, "-n", "20", refillName)
	if err == nil {
		_, err = benchmarkValue(line, "allocs/op")
	}
	if err != nil {
		t.Errorf("%s: %v", refillName, err)
	}
}
