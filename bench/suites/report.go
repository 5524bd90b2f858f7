package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// report prints the counts and the differences. It returns an error unless presize has passed.
func report(w io.Writer, results []*result) error {
	printCounts(w, results)

	var problems []error
	var known, unexplained int
	for _, res := range results {
		for _, d := range res.differences() {
			printDifference(w, res, d)
			if d.known == nil {
				unexplained++
			} else {
				known++
			}
		}
		if !res.hasBaseline() {
			problems = append(problems, fmt.Errorf("%v crashes, times out or passes no test in stock Go", res.pkg))
		}
	}
	fmt.Fprintf(w, "\nDifferences: %d unexplained, %d known.\n", unexplained, known)
	if unexplained > 0 {
		problems = append(problems, errors.New("read the log and the source of each unexplained test"))
	}
	return errors.Join(problems...)
}

// A tally counts the first runs of some packages in stock Go.
type tally struct {
	packages, tests, subtests int
	failed, skipped           int // of the tests and subtests
}

func (t *tally) add(r run) {
	t.packages++
	t.failed += r.count(failed)
	t.skipped += r.count(skipped)
	for name := range r {
		if strings.Contains(name, "/") {
			t.subtests++
		} else if name != wholePackage {
			t.tests++
		}
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%d", t.packages, t.tests, t.subtests, t.skipped, t.failed)
}

func printCounts(w io.Writer, results []*result) {
	var modules []string
	var total tally
	tallies := map[string]*tally{}
	for _, res := range results {
		module := res.pkg.suite.module + " " + res.pkg.suite.version
		if tallies[module] == nil {
			tallies[module] = new(tally)
			modules = append(modules, module)
		}
		tallies[module].add(res.runs[stock][0])
		total.add(res.runs[stock][0])
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Module\tPackages\tTests\tSubtests\tSkipped in stock\tFailed in stock")
	for _, module := range modules {
		fmt.Fprintf(table, "%s\t%v\n", module, tallies[module])
	}
	fmt.Fprintf(table, "Modules: %d\t%v\n", len(modules), total)
	table.Flush()
}

func printDifference(w io.Writer, res *result, d difference) {
	heading := "UNEXPLAINED"
	if d.known != nil {
		heading = "Known"
	}
	fmt.Fprintf(w, "\n%s: %v %s\n", heading, res.pkg, d.test)
	for a := range armCount {
		var words []string
		for _, o := range res.outcomes(a, d.test) {
			words = append(words, o.String())
		}
		fmt.Fprintf(w, "    %-9v %s\n", a, strings.Join(words, ", "))
	}
	if d.known != nil {
		fmt.Fprintf(w, "    %s\n", d.known.reason)
	}
}
