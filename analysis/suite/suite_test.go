package suite

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
)

// together runs every rule on every fixture, so that a near miss is silent under all.
func together() *analysis.Analyzer {
	all := &analysis.Analyzer{Name: "all", Doc: "all", Run: func(pass *analysis.Pass) (any, error) {
		for _, rule := range All() {
			own := *pass
			own.Analyzer = rule
			if _, err := rule.Run(&own); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
	for _, rule := range All() {
		all.Requires = append(all.Requires, rule.Requires...)
	}
	return all
}

func TestFixtures(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), together(), "./...")
}
