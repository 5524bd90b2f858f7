package core

import "strings"

// Crashed ends the report of a crash inside the runtime. A panic, a deadlock
// and other mistakes of the program get no note.
//
//go:noinline
func Crashed() {
	if getg().m.throwing < throwTypeRuntime {
		return
	}
	advice := "; run with PRESIZE=off, or use a plain go build, before reporting the crash"
	if Config.Off {
		advice = ", though sizing was off (PRESIZE=off); reproduce the crash with a plain go build before reporting it"
	}
	print("presize: this runtime is patched", advice, " to Go\n")
}

// CrashedBySignal is Crashed for a fatal signal or exception. One that was sent
// from outside, or raised in C code, is none of the runtime's doing.
//
//go:noinline
func CrashedBySignal(sent bool) {
	if !sent && !getg().m.incgo {
		Crashed()
	}
}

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
