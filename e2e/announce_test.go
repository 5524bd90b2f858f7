package e2e

import (
	"testing"

	"github.com/presize-dev/presize/e2e/scenario"
)

// Versions with a vendor's suffix or with experiments are tested in internal/rt/core.
func TestAnnounce(t *testing.T) {
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			p := asUsersGet.buildPair(t, scenarios, []string{"GOTOOLCHAIN=" + toolchain})
			for settings, version := range map[string]string{
				"":               toolchain,
				"announce=1":     toolchain + "-presize",
				"announce=1,off": toolchain,
			} {
				want := scenario.Versions{InInitialiser: version, InMain: version, InBuildInfo: version}
				if got := runSized(p, scenario.Version, "PRESIZE="+settings); got != want {
					t.Errorf("PRESIZE=%s gives %+v, want %+v", settings, got, want)
				}
			}
		})
	}
}
