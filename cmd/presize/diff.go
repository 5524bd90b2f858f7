package main

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/sdk"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func runDiff(args []string, set settingsFlag, stdout io.Writer) error {
	variant, known := rt.VariantFor(set.String()), featuresOf(rt.Fullest)
	var wanted []string
	for _, arg := range args {
		name := strings.ToLower(strings.TrimSpace(arg))
		if !slices.Contains(known, name) {
			return wrongCall("unknown feature %q: the features are %s", arg, strings.Join(known, ", "))
		}
		// A feature that is named is shown whole, whatever the settings.
		if !slices.Contains(featuresOf(rt.Variant{}), name) {
			variant.Parts |= settings.Extras | partsOfFeature[name]
		}
		wanted = append(wanted, name)
	}
	if len(wanted) == 0 {
		wanted = featuresOf(variant)
	}
	s, err := hookFor(set, stdout).Stamp()
	if err != nil {
		return err
	}
	text, err := sdk.Diff(context.Background(), variant, wanted, s)
	if err != nil {
		return err
	}
	_, err = stdout.Write(text)
	return err
}

// partsOfFeature has the optional features that need more than settings.Extras.
var partsOfFeature = map[string]settings.Parts{"buffers": settings.Network, "checks": settings.Checks}

func featuresOf(variant rt.Variant) (names []string) {
	for _, feature := range variant.Features(runtime.GOOS) {
		names = append(names, feature.Name)
	}
	return names
}
