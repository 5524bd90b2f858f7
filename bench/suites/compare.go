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

// A verdict says what to make of a difference. A later one is worse.
type verdict int

const (
	flaky       verdict = iota // Stock Go gives that outcome too, or it came only once.
	known                      // The test is in its suite's list of those that have been read.
	unexplained                // Someone must read it.
)

func (v verdict) String() string { return [...]string{"flaky", "known", "UNEXPLAINED"}[v] }

// A difference is a test whose first outcome in a patched arm is not its first in stock Go.
type difference struct {
	test    string
	verdict verdict
	reason  string // of one that is known
}

// differences returns them in order of name, with any unexplained one that only the reruns have shown.
func (res *result) differences() (found []difference) {
	names := run{}
	for a := range armCount {
		maps.Copy(names, res.runs[a][0])
	}
	for _, test := range slices.Sorted(maps.Keys(names)) {
		first := res.runs[stock][0][test]
		differs := res.runs[byDefault][0][test] != first || res.runs[harshest][0][test] != first
		d := res.judge(test)
		if differs || d.verdict == unexplained {
			found = append(found, d)
		}
	}
	return found
}

func (res *result) judge(test string) difference {
	d := difference{test: test, verdict: flaky}
	inStock := res.outcomes(stock, test)
	surprises := 0
	for _, a := range []arm{byDefault, harshest} {
		reason, listed := res.pkg.knownFailure(test, a)
		for _, o := range res.outcomes(a, test) {
			switch {
			case slices.Contains(inStock, o):
			case listed && o == failed:
				d.verdict, d.reason = known, reason
			default:
				surprises++
			}
		}
	}
	// A fault in the runtime may well be rare, so a crash or a timeout need not come twice.
	if surprises > 1 || surprises == 1 && test == wholePackage {
		return difference{test: test, verdict: unexplained}
	}
	if surprises == 1 {
		return difference{test: test, verdict: flaky}
	}
	return d
}

func (res *result) outcomes(a arm, test string) (all []outcome) {
	for _, r := range res.runs[a] {
		all = append(all, r[test])
	}
	return all
}

func (res *result) needsReruns() bool {
	return slices.ContainsFunc(res.differences(), func(d difference) bool { return d.verdict != known })
}

// hasBaseline reports whether stock Go gave something to compare with. Arms that all
// crash at once, or all run no test, agree and show nothing.
func (res *result) hasBaseline() bool {
	return slices.ContainsFunc(res.runs[stock], func(r run) bool {
		return r[wholePackage] == finished && r.count(passed) > 0
	})
}
