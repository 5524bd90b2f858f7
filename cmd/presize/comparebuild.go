package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/compare/tune"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// prepare gets the binaries ready. It returns the setup that compares them, and what tuning needs to know of them.
func (f *compareFlags) prepare(ctx context.Context, w workspace, args []string) (compare.Setup, tune.Options, error) {
	if args[0] == "binaries" {
		return f.takeBinaries(args[1:])
	}
	program, err := gocmd.Split(args[0], args[1:])
	if err != nil {
		return compare.Setup{}, tune.Options{}, usageError{err}
	}
	w.progress.show("building", 0)
	running := os.Getenv("PRESIZE")
	set := settings.Allowing(f.set.String(), slices.Concat([]string{running}, f.arms)...)
	setup, err := compare.Build(ctx, w.presizeWith(set), program, w.dir)
	if err != nil || !f.tune {
		return setup, tune.Options{}, err
	}

	options := tune.Options{Base: settingsToBake(set, f.set.String(), running), Extras: setup.Presize().Binary}
	if args[0] == "run" {
		options.Program = program
	}
	// The optional features go into a binary of their own, since advice that has none builds the first.
	if !hasExtras(set) {
		options.Extras = filepath.Join(w.dir, "extras.exe")
		err = compare.BuildOne(ctx, w.presizeWith(set+",record=0"), program, options.Extras)
	}
	return setup, options, err
}

// takeBinaries is prepare for two binaries that are already built.
func (f *compareFlags) takeBinaries(args []string) (setup compare.Setup, options tune.Options, err error) {
	if len(args) < 2 {
		return setup, options, wrongCall("compare binaries needs two, as in: presize compare binaries ./old ./new")
	}
	names := compare.Names{Old: args[0], New: args[1]}
	setup, built, err := compare.Prebuilt(names, args[2:])
	switch {
	case err != nil:
		return setup, options, err
	case built == nil && (len(f.set)+len(f.arms) > 0 || f.tune):
		return setup, options, fmt.Errorf("%s was not built with presize, so no setting would change it", names.New)
	case built == nil:
		return setup, options, nil
	}
	// There is no build to bake -set into. As ever, PRESIZE overrides it.
	running := append(slices.Clone(f.set), setup.Presize().Settings)
	setup.Presize().Settings = running.String()

	// The program would only warn, where no one sees it, and the arm would not be what its name says.
	needed := settings.Allowing(built.Settings, slices.Concat([]string{running.String()}, f.arms)...)
	if needed != built.Settings {
		return setup, options, fmt.Errorf("%s was built without a feature that these settings turn on: "+
			"rebuild it with presize -set %s build, where any value builds a feature in", names.New, needed)
	}
	options.Base = settingsToBake(built.Settings, built.Settings, running.String())
	if hasExtras(built.Settings) {
		options.Extras = setup.Presize().Binary
	}
	return setup, options, nil
}

func hasExtras(set string) bool { return settings.NamedIn(set)&settings.Extras != 0 }

// settingsToBake joins some lists into a -set that builds in no more than builtWith did. So it leaves out an item
// such as pack=0 in PRESIZE, which changes nothing there. It also leaves out a mistake, as the program did.
func settingsToBake(builtWith string, lists ...string) string {
	var kept settingsFlag
	for _, list := range lists {
		for _, item := range commaList(list) {
			_, mistake := settings.Parse(settings.Defaults(), item)
			if mistake == "" && settings.NamedIn(item)&^settings.NamedIn(builtWith) == 0 {
				kept = append(kept, item)
			}
		}
	}
	return kept.String()
}
