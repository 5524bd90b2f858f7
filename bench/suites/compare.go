package main

import (
	"maps"
	"slices"
)

// A result has the runs of one package, in each arm and in order.
type result struct {
	pkg  testPackage
	runs [armCount][]run
}

// A difference is a test that did not have the same outcome in every run.
type difference struct {
	test  string
	known *knownDifference // nil if it is unexplained
}

// differences returns them in order of name. One that came only once counts like any other,
// since a fault in the runtime may well be rare.
func (res *result) differences() (found []difference) {
	names := run{}
	for _, r := range slices.Concat(res.runs[:]...) {
		maps.Copy(names, r)
	}
	for _, test := range slices.Sorted(maps.Keys(names)) {
		if !res.agreesOn(test) {
			found = append(found, difference{test, res.explanation(test)})
		}
	}
	return found
}

func (res *result) agreesOn(test string) bool {
	first := res.runs[stock][0][test]
	return !slices.ContainsFunc(slices.Concat(res.runs[:]...), func(r run) bool { return r[test] != first })
}

// explanation returns the known difference that allows every outcome of a test, or nil.
func (res *result) explanation(test string) *knownDifference {
	known := res.pkg.knownDifference(test)
	if known == nil {
		return nil
	}
	for a := range armCount {
		for _, o := range res.outcomes(a, test) {
			if !known.allows(a, o) {
				return nil
			}
		}
		if known.isByChance() && res.failsOnlyWithPresize(a, test) {
			return nil
		}
	}
	return known
}

// failsOnlyWithPresize reports whether stock Go always passed a test, and an arm never did.
// Chance doesn't explain that.
func (res *result) failsOnlyWithPresize(a arm, test string) bool {
	return !slices.Contains(res.outcomes(stock, test), failed) && !slices.Contains(res.outcomes(a, test), passed)
}

func (res *result) outcomes(a arm, test string) (all []outcome) {
	for _, r := range res.runs[a] {
		all = append(all, r[test])
	}
	return all
}

func (res *result) hasUnexplained() bool {
	return slices.ContainsFunc(res.differences(), func(d difference) bool { return d.known == nil })
}

// hasBaseline reports whether stock Go gave something to compare with. Arms that all
// crash at once, or all run no test, agree and show nothing.
func (res *result) hasBaseline() bool {
	return slices.ContainsFunc(res.runs[stock], func(r run) bool {
		return r[wholePackage] == finished && r.count(passed) > 0
	})
}
