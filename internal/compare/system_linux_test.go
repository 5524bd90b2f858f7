package compare

import (
	"testing"
	"time"
)

func TestAChildIsConfinedAndHasItsOwnMemory(t *testing.T) {
	ballast := make([]byte, 64<<20)
	for i := range ballast {
		ballast[i] = 1
	}
	r := run{Plan: Plan{CPUs: 1, Timeout: time.Minute}}
	r.work, _, _ = chooseCPUs(1)
	got, output, err := r.runProgram(t.Context(), Arm{Binary: "sh", Settings: "off"}, []string{"-c", "echo $(nproc) $GOMAXPROCS $PRESIZE; sleep 0.3"})
	if err != nil || output != "1 1 off\n" || got[Memory] == 0 || got[Memory] > float64(len(ballast)/4) {
		t.Errorf("got %v, %q, %v", got, output, err)
	}
}
