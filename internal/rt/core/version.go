package core

import "strings"

// AnnouncedVersion is what runtime.Version returns under announce=1, and is otherwise empty. Init
// writes it once, before any package is initialised. Go's own variable is left as the linker set
// it, since debuggers read that to learn the runtime's layout.
var AnnouncedVersion string

// announced returns a version of Go with "-presize" after its number. Package go/version ignores
// whatever follows a hyphen there, and accepts no other kind of suffix.
func announced(version string) string {
	// The linker sets off the experiments with a hyphen only where the version has none.
	if release, experiments, ok := strings.Cut(version, "-X:"); ok {
		version = release + " X:" + experiments
	}
	// A vendor's suffix starts with one of these.
	end := 0
	for end < len(version) && version[end] != '-' && version[end] != '+' && version[end] != ' ' {
		end++
	}
	return version[:end] + "-presize" + version[end:]
}
