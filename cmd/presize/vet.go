package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/analysis/suite"
	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/profile/inputs"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/vet"
	"github.com/presize-dev/presize/internal/vet/ruleset"
)

// isVetTool reports whether the caller is go vet -vettool or go fix -fixtool.
func isVetTool(args []string) bool {
	if len(args) == 0 {
		return false
	}
	// go passes only flags before its last argument, where a user's command starts with a verb.
	for _, arg := range args[:len(args)-1] {
		if !strings.HasPrefix(arg, "-") {
			return false
		}
	}
	last := args[len(args)-1]
	return last == "-V=full" || last == "-flags" || strings.HasSuffix(last, ".cfg")
}

// vetToolRules returns the rules for go vet and go fix. An opt-in rule runs if its flag is given.
func vetToolRules(args []string) []*analysis.Analyzer {
	return slices.DeleteFunc(suite.Source(), func(rule *analysis.Analyzer) bool {
		return ruleset.IsOptIn(rule) && !slices.ContainsFunc(args, func(arg string) bool {
			// go asks for all the flags that there are, before it passes any on.
			name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			return name == rule.Name || name == "flags"
		})
	})
}

func runVet(args []string, stdout, stderr io.Writer) error {
	flags := newFlagSet()
	out := outputFlags(flags, "text", "json", "sarif")
	fix, diff := flags.Bool("fix", false, ""), flags.Bool("diff", false, "")
	explain, tags := flags.String("explain", "", ""), flags.String("tags", "", "")
	var profiles, enable []string
	flags.Func("enable", "", func(names string) error {
		enable = append(enable, strings.Split(names, ",")...)
		return nil
	})
	flags.Func("profile", "", func(path string) error { profiles = append(profiles, path); return nil })
	patterns, err := parseAnywhere(flags, args)
	if err != nil {
		return err
	}
	if err := out.check(); err != nil {
		return err
	}
	switch {
	case *explain != "":
		return explainRule(*explain, stdout)
	case *diff && (*fix || out.format != "text"):
		return wrongCall("-diff goes with neither -fix nor -format")
	case len(patterns) == 0:
		patterns = []string{"."}
	}
	rules, err := ruleset.Select(suite.All(), enable)
	if err != nil {
		return wrongCall("-enable: %v", err)
	}
	if err := addTags(*tags); err != nil {
		return err
	}

	result, err := checkSource(rules, patterns, profiles, stderr)
	if err != nil {
		return err
	}
	var changes []vet.Change
	if *fix || *diff {
		changes = result.Changes()
	}
	if *fix {
		if err := applyFixes(result, changes, stderr); err != nil {
			return err
		}
	}
	printProblems(result, stderr)
	err = out.write(stdout, func(w io.Writer, _ int) error {
		switch {
		case *diff:
			return vet.Diff(w, changes)
		case out.format == "json":
			return render.JSON(w, result)
		case out.format == "sarif":
			return vet.SARIF(w, result, repositoryRoot(), version())
		}
		return vet.Text(w, result)
	})
	if err != nil {
		return err
	}
	printed := len(result.Findings)
	if *diff {
		printed = len(changes)
	}
	if printed > 0 || len(result.Errors) > 0 {
		return &process.ExitError{Code: 1}
	}
	// A build script that has presize for go would otherwise lose its go vet step unseen.
	fmt.Fprintln(stderr, "presize: vet has nothing to report. It is not go vet: for that, run presize go vet.")
	return nil
}

// repositoryRoot returns the top of the Git checkout that this is run in, or else the current folder.
func repositoryRoot() string {
	here, _ := os.Getwd() // without it, paths stay absolute
	for folder := here; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		// In a worktree or a submodule, .git is a file.
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return here
}

func printProblems(result *vet.Result, stderr io.Writer) {
	for _, text := range result.Errors {
		for line := range strings.Lines(text) {
			fmt.Fprintln(stderr, render.Plain(strings.TrimRight(line, "\n")))
		}
	}
	for _, text := range result.Warnings {
		fmt.Fprintf(stderr, "presize: warning: %s\n", render.Plain(text))
	}
}

// addTags goes through GOFLAGS, which the rules that run the compiler see too.
func addTags(tags string) error {
	if tags == "" {
		return nil
	}
	goflags, err := gocmd.GOFLAGS()
	if err != nil {
		return err
	}
	// Like go, take commas or spaces. GOFLAGS can have only commas.
	list := strings.Fields(strings.ReplaceAll(tags, ",", " "))
	return os.Setenv("GOFLAGS", goflags+" -tags="+strings.Join(list, ","))
}

func checkSource(rules []*analysis.Analyzer, patterns, profiles []string, stderr io.Writer) (*vet.Result, error) {
	if len(profiles) == 0 {
		return vet.Check(rules, patterns)
	}
	reader := inputs.Reader{Progress: stderr, Lines: map[model.Place]int64{}}
	profile, err := reader.Read(profiles)
	if err != nil {
		return nil, err
	}
	result, err := vet.Check(rules, patterns)
	if err != nil {
		return nil, err
	}
	for _, skipped := range reader.Skipped {
		result.Warnings = append(result.Warnings, "skipped "+render.Plain(skipped.Error()))
	}
	result.Weigh(profile, reader.Lines)
	return result, nil
}

// applyFixes leaves in result what is still to do. It fails only if a signal has stopped it.
func applyFixes(result *vet.Result, changes []vet.Change, stderr io.Writer) error {
	for _, c := range changes {
		err := process.WriteFile(c.File, c.New)
		if _, isStopped := errors.AsType[*process.ExitError](err); isStopped {
			return err
		}
		if err != nil {
			result.Errors = append(result.Errors, "presize: not fixed: "+err.Error())
			continue
		}
		result.Forget(c)
		fmt.Fprintf(stderr, "presize: fixed %d in %s\n", len(c.Fixed), render.Plain(vet.Nearby(c.File)))
	}
	return nil
}

func explainRule(name string, stdout io.Writer) error {
	rules := vet.Rules()
	i := slices.IndexFunc(rules, func(a *analysis.Analyzer) bool {
		return strings.EqualFold(a.Name, strings.TrimSpace(name))
	})
	if i < 0 {
		var names []string
		for _, a := range rules {
			names = append(names, a.Name)
		}
		return wrongCall("-explain %s: want one of %s", name, strings.Join(names, ", "))
	}
	_, err := fmt.Fprintf(stdout, "%s: %s\n", rules[i].Name, rules[i].Doc)
	return err
}
