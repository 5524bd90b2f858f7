package report

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/presize-dev/presize/internal/compare"
)

func TestBenchstatReadsEverySample(t *testing.T) {
	var r compare.Result
	data, _ := os.ReadFile("../compare/testdata/v1.json")
	var text strings.Builder
	if err := json.Unmarshal(data, &r); err != nil || CompareBench(&text, &r) != nil {
		t.Fatal(err)
	}
	samples := 0
	for reader := benchfmt.NewReader(strings.NewReader(text.String()), ""); reader.Scan(); {
		result := reader.Result().(*benchfmt.Result)
		if _, ok := result.Value("cpu-sec/op"); ok && strings.HasSuffix(result.Name.String(), "/arm=presize") {
			samples++
		}
	}
	if want := len(r.Arms[2].CPU.Samples); samples != want {
		t.Errorf("%d samples, want %d", samples, want)
	}
}
