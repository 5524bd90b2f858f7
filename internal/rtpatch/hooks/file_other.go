//go:build !linux && !darwin

package hooks

func mapFile(string) (why string) { return "record=DIR works only on Linux and macOS" }

func extendFile() bool { return false }
