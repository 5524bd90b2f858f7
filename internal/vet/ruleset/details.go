// Package ruleset has what the rules share with the programs that run them: which rules are opt-in, the
// comment that silences a finding, and what a rule knows beyond its diagnostics.
package ruleset

// Details are the result of one rule on one package. Only presize's own driver reads them.
type Details struct {
	// Containers has an entry for each diagnostic, in order. That is the slice or map that
	// grows, as it is written, or "" if the rule names none.
	Containers []string

	// Warnings say where the rule gave up, and so may have missed something.
	Warnings []string
}
