//go:build unix

package compare

import (
	"context"
	"errors"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/presize-dev/presize/internal/process"
)

// shellRun returns a run of three arms in an empty folder. Each is the shell, and has
// its own name in $PRESIZE.
func shellRun(t *testing.T) *run {
	t.Helper()
	r := &run{Setup: Setup{Dir: t.TempDir(), CPUs: 1, Timeout: time.Hour}}
	for _, name := range []string{Stock, Control, Presize} {
		r.Arms = append(r.Arms, Arm{Name: name, Binary: "sh", Settings: name})
	}
	var err error
	r.work, r.spare, err = chooseCPUs(1)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func runRound(t *testing.T, method, script string) {
	t.Helper()
	r := shellRun(t)
	r.steps = []step{{args: []string{"-c", script}, repeats: 1}}
	if _, err := r.round(t.Context(), 1, method); err != nil {
		t.Error(err)
	}
}

func TestTogetherEveryArmMeetsTheOthers(t *testing.T) {
	runRound(t, Together, "touch $PRESIZE; until [ -e stock -a -e control -a -e presize ]; do sleep 0.01; done")
}

func TestInTurnNoArmMeetsAnother(t *testing.T) {
	runRound(t, InTurn, "mkdir lock && sleep 0.05 && rmdir lock")
}

// TestServer is the server of the next test. It signs a log, and listens until it is ended.
func TestServer(t *testing.T) {
	if !slices.Contains(flag.Args(), "serve") {
		t.Skip("runs only as another test's child")
	}
	if err := exec.Command("sh", "-c", "echo $PRESIZE >> log").Run(); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", os.Getenv("ADDR"))
	for err == nil {
		_, err = listener.Accept()
	}
	t.Fatal(err)
}

func TestServersMeetOnlyARunOfStock(t *testing.T) {
	r := shellRun(t)
	for i := range r.Arms {
		r.Arms[i].Binary = os.Args[0]
	}
	t.Chdir(r.Dir)
	r.Load = "echo load >> log"
	r.steps = []step{{args: []string{"-test.run=^TestServer$", "serve"}, repeats: 1}}
	if _, err := r.round(t.Context(), 0, Together); err != nil {
		t.Fatal(err)
	}
	log, err := os.ReadFile(filepath.Join(r.Dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	inPairs := regexp.MustCompile(`^(stock control|control stock) load load (stock presize|presize stock) load load $`)
	if order := strings.ReplaceAll(string(log), "\n", " "); !inPairs.MatchString(order) {
		t.Errorf("they ran in the order %q", order)
	}
}

func TestARunThatIsStoppedKeepsItsOutput(t *testing.T) {
	r := shellRun(t)
	ctx, stop := context.WithCancelCause(t.Context())
	errLate := errors.New("too late")
	go func() {
		for ctx.Err() == nil {
			if _, err := os.Stat(filepath.Join(r.Dir, "printed")); err == nil {
				stop(errLate)
			}
			time.Sleep(time.Millisecond)
		}
	}()
	_, _, err := r.runProgram(ctx, *r.Stock(), []string{"-c", "echo hanging; touch printed; sleep 1000"})
	failure, ok := errors.AsType[*process.Failure](err)
	if !ok || !errors.Is(err, errLate) {
		t.Fatalf("got the error %v, want a failure of %q", err, errLate)
	}
	if want := "hanging\n"; failure.Output != want {
		t.Errorf("got the output %q, want %q", failure.Output, want)
	}
}

func TestTooFewRoundsGiveBareSamples(t *testing.T) {
	setup := shellRun(t).Setup
	setup.Args, setup.Rounds, setup.CPUOnly = []string{"-c", "sleep 0.3"}, 2, true
	result, err := Run(t.Context(), setup)
	if err != nil {
		t.Fatal(err)
	}
	if result.Partial == nil || len(result.Presize().Samples(CPU)) != 2 {
		t.Errorf("got %+v, want a partial result with two samples", result)
	}
}
