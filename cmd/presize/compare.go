package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/gocmd"
	"github.com/presize-dev/presize/internal/report"
	"github.com/presize-dev/presize/internal/tune"
)

type compareFlags struct {
	out                   *output
	set, arms             settingsFlag
	load, sweep, params   string
	cpus, rounds          int
	timeout               time.Duration
	serial, cpuOnly, tune bool
}

func (f *compareFlags) register(flags *flag.FlagSet) {
	f.out = outputFlags(flags, "text", "json", "html", "bench")
	flags.Var(&f.set, "set", "")
	flags.Var(&f.arms, "arm", "")
	flags.StringVar(&f.load, "load", "", "")
	flags.StringVar(&f.sweep, "sweep", "", "")
	flags.StringVar(&f.params, "param", "", "")
	flags.IntVar(&f.cpus, "cpus", 1, "")
	flags.IntVar(&f.rounds, "rounds", 0, "")
	flags.DurationVar(&f.timeout, "timeout", 2*time.Minute, "")
	flags.BoolVar(&f.serial, "serial", false, "")
	flags.BoolVar(&f.cpuOnly, "cpuonly", false, "")
	flags.BoolVar(&f.tune, "tune", false, "")
}

func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// check also turns the sizes of a sweep into arms.
func (f *compareFlags) check(verb string) error {
	for _, size := range commaList(f.sweep) {
		f.arms = append(f.arms, "stacks=0,minstack="+size)
	}
	switch {
	case verb != "run" && verb != "test" && verb != "binaries":
		return wrongCall("compare needs run, test or binaries, as in: presize compare run .")
	case verb == "test" && f.load != "":
		return wrongCall("-load is for a server, under run or binaries")
	case f.tune && (len(f.arms) > 0 || f.params != ""):
		return wrongCall("-tune chooses its own arms, at one load: leave out -arm, -sweep and -param")
	case f.cpus < 1 || f.timeout <= 0:
		return wrongCall("-cpus and -timeout must be above zero")
	case f.rounds != 0 && f.rounds < compare.FewestRounds:
		return wrongCall("-rounds must be at least %d, for a confidence interval", compare.FewestRounds)
	}
	if err := f.arms.check("-arm or -sweep"); err != nil {
		return err
	}
	return f.out.check()
}

func (f *compareFlags) applyTo(setup *compare.Setup) {
	for _, arm := range f.arms {
		setup.AddSettings((&settingsFlag{arm}).String())
	}
	setup.Load, setup.Params, setup.Recommend = f.load, commaList(f.params), f.sweep != ""
	setup.CPUs, setup.Rounds, setup.Timeout = f.cpus, f.rounds, f.timeout
	setup.Serial, setup.CPUOnly = f.serial, f.cpuOnly
	setup.EndOrphans = true
}

// prepare gets the binaries ready, and returns the setup that compares them.
func (f *compareFlags) prepare(ctx context.Context, w workspace, args []string) (compare.Setup, error) {
	if args[0] == "binaries" {
		return f.setupOfBinaries(args[1:])
	}
	program, err := gocmd.Split(args[0], args[1:])
	if err != nil {
		return compare.Setup{}, usageError{err}
	}
	w.progress.show("building", 0)
	return compare.Build(ctx, w.presize, program, w.dir)
}

func (f *compareFlags) setupOfBinaries(args []string) (compare.Setup, error) {
	if len(args) < 2 {
		return compare.Setup{}, wrongCall("compare binaries needs two, as in: presize compare binaries ./old ./new")
	}
	names := compare.Names{Old: args[0], New: args[1]}
	setup, patched, err := compare.Prebuilt(names, args[2:])
	if err != nil {
		return setup, err
	}
	if !patched && (len(f.set)+len(f.arms) > 0 || f.tune) {
		return setup, fmt.Errorf("%s was not built with presize, so no setting would change it", names.New)
	}
	// There is no build to bake -set into. As ever, PRESIZE overrides it.
	settings := append(slices.Clone(f.set), setup.Presize().Settings)
	setup.Presize().Settings = settings.String()
	return setup, nil
}

func runCompare(args []string, set settingsFlag, stdout, stderr io.Writer) error {
	f := compareFlags{set: set}
	flags := newFlagSet()
	f.register(flags)
	if err := cmp.Or(parse(flags, args), f.set.check("-set")); err != nil {
		return err
	}
	if err := f.check(flags.Arg(0)); err != nil {
		return err
	}

	var result *compare.Result
	err := inWorkspace(f.set, stderr, func(ctx context.Context, w workspace) error {
		setup, err := f.prepare(ctx, w, flags.Args())
		if err != nil {
			return err
		}
		f.applyTo(&setup)
		setup.Progress = w.progress.show
		if f.tune {
			base := append(slices.Clone(f.set), os.Getenv("PRESIZE"))
			result, err = tune.Run(ctx, setup, tune.Options{Dir: w.dir, Base: base.String()})
		} else {
			result, err = compare.Run(ctx, setup)
		}
		return err
	})
	if err != nil {
		return err
	}
	return f.out.write(stdout, func(w io.Writer, width int) error {
		switch f.out.format {
		case "json":
			return report.JSON(w, result)
		case "html":
			return report.CompareHTML(w, result)
		case "bench":
			return report.CompareBench(w, result)
		default:
			return report.CompareText(w, result, width)
		}
	})
}
