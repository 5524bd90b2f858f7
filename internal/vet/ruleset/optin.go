package ruleset

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A rule is opt-in unless nine in ten of its findings on real code are true. docs/vet.md has the figures.
var optIn = []string{"partialreset", "sharedappend"}

// IsOptIn reports whether a rule runs only when it is asked for.
func IsOptIn(rule *analysis.Analyzer) bool { return slices.Contains(optIn, rule.Name) }

// Select returns the rules that are on by default, and those that are enabled by name or by "all".
func Select(rules []*analysis.Analyzer, enable []string) ([]*analysis.Analyzer, error) {
	enabled := map[string]bool{}
	for _, written := range enable {
		name := strings.ToLower(strings.TrimSpace(written))
		// A rule that is on anyway is accepted, so that a script outlasts a change of the default.
		exists := slices.ContainsFunc(rules, func(rule *analysis.Analyzer) bool { return rule.Name == name })
		if !exists && name != "all" {
			return nil, fmt.Errorf("there is no rule %q: want all, or some of %s", written, strings.Join(optIn, ", "))
		}
		enabled[name] = true
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule *analysis.Analyzer) bool {
		return IsOptIn(rule) && !enabled[rule.Name] && !enabled["all"]
	}), nil
}
