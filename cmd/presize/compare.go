package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/compare/report"
	"github.com/presize-dev/presize/internal/compare/tune"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

type compareFlags struct {
	out                   *output
	set, arms             settingsFlag
	envTexts              []string
	envs                  []compare.Env // from those, once they are checked
	load, warmup          string
	sweep, params         string
	container             int64
	cpus, rounds          int
	timeout, within       time.Duration
	serial, cpuOnly, tune bool
}

func (f *compareFlags) register(flags *flag.FlagSet) {
	f.out = outputFlags(flags, "text", "json", "html", "bench")
	flags.Var(&f.set, "set", "")
	flags.Var(&f.arms, "arm", "")
	flags.Func("env", "", func(text string) error {
		f.envTexts = append(f.envTexts, text)
		return nil
	})
	flags.StringVar(&f.load, "load", "", "")
	flags.StringVar(&f.warmup, "warmup", "", "")
	flags.Func("memory", "", func(text string) error {
		size, why := settings.ParseSize(strings.TrimSpace(text))
		if why == "" && size < 1<<20 {
			why = "want at least 1MiB, as in 512MiB"
		}
		f.container = int64(size)
		if why != "" {
			return errors.New(why)
		}
		return nil
	})
	flags.StringVar(&f.sweep, "sweep", "", "")
	flags.StringVar(&f.params, "param", "", "")
	flags.IntVar(&f.cpus, "cpus", 1, "")
	flags.IntVar(&f.rounds, "rounds", 0, "")
	flags.DurationVar(&f.timeout, "timeout", 2*time.Minute, "")
	flags.DurationVar(&f.within, "within", 0, "")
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
	case f.warmup != "" && f.load == "":
		return wrongCall("-warmup is for a server, and needs -load")
	case f.container != 0 && !f.tune:
		return wrongCall("-memory is the size to tune for, and needs -tune")
	case f.tune && (len(f.arms) > 0 || f.params != ""):
		return wrongCall("-tune chooses its own arms, at one load: leave out -arm, -sweep and -param")
	case f.cpus < 1 || f.timeout <= 0:
		return wrongCall("-cpus and -timeout must be above zero")
	case f.within < 0:
		return wrongCall("-within must be above zero, or zero for no limit")
	case f.rounds != 0 && f.rounds < compare.FewestRounds:
		return wrongCall("-rounds must be at least %d, for a confidence interval", compare.FewestRounds)
	}
	return cmp.Or(f.arms.check("-arm or -sweep"), f.parseEnvs(), f.out.check())
}

func (f *compareFlags) parseEnvs() error {
	for _, text := range f.envTexts {
		env, err := compare.ParseEnv(text)
		if err != nil {
			return wrongCall("-env %q: %w", text, err)
		}
		if slices.ContainsFunc(f.envs, env.Equal) {
			return wrongCall("-env %q: those variables are given twice", text)
		}
		f.envs = append(f.envs, env)
	}
	return nil
}

func (f *compareFlags) applyTo(setup *compare.Setup) {
	for _, arm := range f.arms {
		setup.AddSettings((&settingsFlag{arm}).String())
	}
	setup.Load, setup.Params, setup.Recommend = f.load, commaList(f.params), f.sweep != ""
	setup.Warmup = f.warmup
	setup.CPUs, setup.Rounds, setup.Timeout = f.cpus, f.rounds, f.timeout
	setup.Serial, setup.CPUOnly = f.serial, f.cpuOnly
	setup.EndOrphans = true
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
	err := inWorkspace(stderr, func(ctx context.Context, w workspace) (err error) {
		result, err = f.measureWithin(ctx, w, flags.Args())
		return err
	})
	if result == nil {
		return err
	}
	writeErr := writeComparison(result, f.out, stdout)
	if err != nil && writeErr != nil {
		// The exit status is for what stopped the comparison, but both must be told.
		fmt.Fprintln(stderr, "presize:", render.Plain(writeErr.Error()))
	}
	return cmp.Or(err, writeErr)
}

// measureWithin holds the whole comparison to -within.
func (f *compareFlags) measureWithin(ctx context.Context, w workspace, args []string) (*compare.Result, error) {
	if f.within == 0 {
		return f.measure(ctx, w, args)
	}
	errLimit := fmt.Errorf("the -within limit of %v was reached", f.within)
	w.progress.deadline = time.Now().Add(f.within)
	ctx, cancel := context.WithDeadlineCause(ctx, w.progress.deadline, errLimit)
	defer cancel()
	result, err := f.measure(ctx, w, args)
	switch {
	case err == nil || ctx.Err() == nil:
		return result, err
	case result == nil:
		return nil, fmt.Errorf("%w before any round had finished", errLimit)
	default:
		return result, errLimit // and not the error of the arm that was running, which did no wrong
	}
}

// measure builds and runs the arms. An error may come with a partial result.
func (f *compareFlags) measure(ctx context.Context, w workspace, args []string) (*compare.Result, error) {
	setup, options, err := f.prepare(ctx, w, args)
	if err != nil {
		return nil, err
	}
	f.applyTo(&setup)
	setup.Progress, setup.Warn = w.progress.show, w.progress.warn
	if f.tune {
		options.Dir, options.Envs, options.Container = w.dir, f.envs, f.container
		return tune.Run(ctx, setup, options)
	}
	for _, env := range f.envs {
		setup.AddEnv(env)
	}
	return compare.Run(ctx, setup)
}

func writeComparison(result *compare.Result, out *output, stdout io.Writer) error {
	return out.write(stdout, func(w io.Writer, width int) error {
		switch out.format {
		case "json":
			return render.JSON(w, result)
		case "html":
			return report.HTML(w, result)
		case "bench":
			return report.Bench(w, result)
		default:
			return report.Text(w, result, width)
		}
	})
}
