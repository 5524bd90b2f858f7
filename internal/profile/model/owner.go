package model

import (
	"regexp"
	"strings"

	"github.com/presize-dev/presize/internal/profile/symbol"
)

// An Owner is whose code a place is in.
type Owner int

// The owners. Only the program's own code is the user's to edit.
const (
	Program Owner = iota
	StandardLibrary
	Dependency
)

// The module cache and -trimpath both write a dependency's folder as module@version.
var dependencyPath = regexp.MustCompile(`@v\d+\.\d+\.\d+[^/]*/|(^|/)vendor/[^/]+\.[^/]+/`)

// Owner tells whose code a place is in, by its function's name and its file's path.
func (p Place) Owner() Owner {
	switch {
	case strings.HasPrefix(p.Function, "main."):
		return Program
	case symbol.IsStandard(p.Function):
		return StandardLibrary
	case dependencyPath.MatchString(p.File):
		return Dependency
	default:
		return Program
	}
}
