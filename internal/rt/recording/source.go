package recording

import (
	"embed"
	"strings"
)

// Source is what the patch needs of this package, and package layout.
//
//go:embed event.go pprof.go read.go rules.go layout/*.go
var Source embed.FS

// String returns the rules as ParseRules reads them, for the linker to hand to a program.
//
// Package blame has the values. They are data, and no part of Source, because a change to
// that makes every user compile everything again.
func (r Rules) String() string {
	return strings.Join(r.Containers, ",") + ";" + strings.Join(r.Launchers, ",") + ";" +
		strings.Join(r.LauncherNames, ",")
}
