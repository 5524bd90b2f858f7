package blame

import (
	"reflect"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/rt/recording"
	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

func TestTheRulesSurviveTheLinker(t *testing.T) {
	if got := recording.ParseRules(Rules.String()); !reflect.DeepEqual(got, Rules) {
		t.Errorf("they read back as %q, want %q", got, Rules)
	}
}

func event(functions string) recording.Event {
	e := recording.Event{Kind: layout.MapGrowth}
	for function := range strings.FieldsSeq(functions) {
		e.Stack = append(e.Stack, recording.Frame{Function: function})
	}
	return e
}

func TestTheCallerIsBlamed(t *testing.T) {
	for _, stack := range []string{
		"internal/abi.(*MapType).NeedKeyUpdate internal/runtime/maps.(*table).grow runtime.mapassign main.fill",
		"runtime.growslice bytes.presizeCap bytes.growSlice bytes.(*Buffer).Write main.fill main.main",
	} {
		e := event(stack)
		if got := Rules.Blamed(&e)[0].Function; got != "main.fill" {
			t.Errorf("of %s, %s is blamed, want main.fill", stack, got)
		}
	}
}

func TestScrapesAreDropped(t *testing.T) {
	for stack, want := range map[string]bool{
		"internal/profile.addString net/http/pprof.presizeServe":      true,
		"net/http/pprof.(*presizeRecordingDecoder).stack":             true,
		"internal/profile.addString net/http/pprof.handler.ServeHTTP": false,
		"bytes.presizeCap main.presizeAll":                            false,
	} {
		r := recording.Recording{Events: []recording.Event{event(stack)}}
		r.DropScrapes()
		if dropped := len(r.Events) == 0; dropped != want {
			t.Errorf("%s was dropped: %v, want %v", stack, dropped, want)
		}
	}
}
