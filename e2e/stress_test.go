//go:build cgo && unix

package e2e

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

var stressEnvironments = [][]string{
	{"PRESIZE="},
	{"PRESIZE=budget=1m"},
	{"PRESIZE=record=1,heap=8m"},
	{"PRESIZE=maxstack=1m", "GODEBUG=gccheckmark=1"},
	{"PRESIZE=minstack=8k,maxstack=1m", "GODEBUG=gccheckmark=1"},
}

func TestStress(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			checked.stress(t, []string{"GOTOOLCHAIN=" + toolchain}, "-race=false", 50)
			fullest.stress(t, []string{"GOTOOLCHAIN=" + toolchain}, "-race=false", 50)
		})
	}
}

func TestStressUnderRace(t *testing.T) {
	if testing.Short() {
		t.Skip("is slow")
	}
	for _, toolchain := range toolchainsIfWhole() {
		t.Run(toolchain, func(t *testing.T) { fullest.stress(t, []string{"GOTOOLCHAIN=" + toolchain}, "-race", 25) })
	}
}

func TestStressOnOtherArchitectures(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || !Has("qemu-aarch64") {
		t.Skip("needs linux/amd64 and qemu-user, and is slow")
	}
	t.Run("386", func(t *testing.T) { fullest.stress(t, []string{"GOARCH=386"}, "-race=false", 50) })
	t.Run("arm64", func(t *testing.T) {
		fullest.stress(t, []string{"GOARCH=arm64"}, "-race=false", 10, "qemu-aarch64")
	})
}

func (v variant) stress(t *testing.T, buildEnv []string, raceFlag string, rounds int, emulator ...string) {
	if testing.Short() {
		rounds /= 5
	}
	binary := filepath.Join(t.TempDir(), "stress")
	v.run(t, buildEnv, "build", raceFlag, "-ldflags="+packEagerly, "-o", binary, "./stress")
	for seed, env := range stressEnvironments {
		if v.set == "" && strings.Contains(env[0], "record") {
			continue
		}
		args := []string{binary, "-seed", strconv.Itoa(seed), "-rounds", strconv.Itoa(rounds)}
		out := Output(t, env, append(emulator, args...)...)
		leased, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(out, "most leased:")))
		overBudget := env[0] == "PRESIZE=budget=1m" && leased > mib
		if err != nil || leased == 0 || overBudget {
			t.Errorf("with %v: %s", env, out)
		}
	}
}
