package stamp

import (
	"fmt"
	"regexp"
	"runtime/debug"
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

var settingLayout = regexp.MustCompile(`^version=(\S+) patch=([0-9a-f]{16})(?: settings=(.*))?$`)

func fromBuildInfo(info *debug.BuildInfo) (s Stamp, ok bool) {
	for _, setting := range info.Settings {
		if m := settingLayout.FindStringSubmatch(setting.Value); m != nil && setting.Key == "presize" {
			return Stamp{m[1], m[2], m[3]}, true
		}
	}
	return Stamp{}, false
}

// AddTo returns the linker's import configuration, with the build setting added to the
// build information in it. It replaces one that is there.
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
		text, _, _ := strings.Cut(info[:end], "build\tpresize=")
		text += "build\tpresize=" + strconv.Quote(s.BuildSetting()) + "\n"
		result.WriteString(key + strconv.Quote(text+info[end:]) + "\n")
	}
	return result.String(), nil
}
