package paired

import (
	"strings"
	"testing"
)

func TestArmsAreConfined(t *testing.T) {
	arm := Arm{Argv: []string{"sh", "-c", `test "$(nproc) $GOMAXPROCS $OWN" = "1 1 yes"`}, Env: []string{"OWN=yes"}}
	if ratios, err := Compare([]Arm{arm, arm}, 1, 2); err != nil || len(ratios) != 2 {
		t.Errorf("got %v, %v", ratios, err)
	}
}

func TestAFailureGivesNoFigures(t *testing.T) {
	ratios, err := Compare([]Arm{{Argv: []string{"true"}}, {Argv: []string{"sh", "-c", "echo $0 >&2; exit 3", "broken"}}}, 1, 1)
	if ratios != nil || err == nil || !strings.HasSuffix(err.Error(), "exit status 3\nbroken\n") {
		t.Errorf("got %v, %v", ratios, err)
	}
}

func TestMedian(t *testing.T) {
	if odd, even := Median([]float64{9, 1, 2}), Median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v, want 2 and 3", odd, even)
	}
}
