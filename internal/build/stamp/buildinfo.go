package stamp

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// BuildSetting returns the value of the build setting "presize", which go version -m shows.
func (s Stamp) BuildSetting() string {
	value := "version=" + s.Version + " patch=" + s.Patch
	if s.Settings != "" {
		value += " settings=" + s.Settings
	}
	return value
}

// module is the one whose code the patch adds to a binary.
const module = "github.com/presize-dev/presize"

// AddTo returns the linker's import configuration, with the build setting and presize's module added to the
// build information in it. That is for other tools, such as those that list a binary's modules.
func (s Stamp) AddTo(importcfg string) (string, error) {
	// The information is a quoted string, whose text stands between two markers of 16 bytes.
	const key, markerLen = "modinfo ", 16
	var result strings.Builder
	for line := range strings.Lines(importcfg) {
		quoted, found := strings.CutPrefix(strings.TrimSpace(line), key)
		if !found {
			result.WriteString(line)
			continue
		}
		info, err := strconv.Unquote(quoted)
		if err != nil || len(info) < 2*markerLen {
			return "", fmt.Errorf("go's build information is not in the form expected: %.60s", quoted)
		}
		end := len(info) - markerLen
		build, err := debug.ParseBuildInfo(info[markerLen:end])
		if err != nil {
			return "", err
		}
		s.describe(build)
		result.WriteString(key + strconv.Quote(info[:markerLen]+build.String()+info[end:]) + "\n")
	}
	return result.String(), nil
}

// describe replaces what a presize further out in the chain has added.
func (s Stamp) describe(build *debug.BuildInfo) {
	build.Settings = slices.DeleteFunc(build.Settings, func(b debug.BuildSetting) bool { return b.Key == "presize" })
	build.Settings = append(build.Settings, debug.BuildSetting{Key: "presize", Value: s.BuildSetting()})
	byPath := func(m *debug.Module, path string) int { return strings.Compare(m.Path, path) }
	if i, found := slices.BinarySearchFunc(build.Deps, module, byPath); !found && build.Main.Path != module {
		version := s.Version
		if !strings.HasPrefix(version, "v") {
			version = "(devel)" // which is how go writes that it knows none
		}
		build.Deps = slices.Insert(build.Deps, i, &debug.Module{Path: module, Version: version})
	}
}
