package gocmd

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
)

// Find returns the name by which to run the real go command. That is "go", unless
// presize stands in for it earlier on the PATH.
func Find() (string, error) {
	if os.Getenv(asking) != "" {
		return "", errIsPresize
	}
	name := "go"
	passedOver := false
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// Package exec refuses a program that is found relative to the current folder.
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, name))
		switch {
		case err != nil:
			continue
		case isPresize(path):
			passedOver = true
		case passedOver:
			return path, nil
		default:
			return name, nil
		}
	}
	if passedOver {
		return "", errors.New("presize needs the go command, and the only go on the PATH is presize itself")
	}
	return "", errors.New("presize needs the go command, and there is none on the PATH")
}

// isPresize knows a link, a copy, another version and a script that calls presize.
// Running any of them as go would go round in a circle.
func isPresize(path string) bool {
	ours, known := debug.ReadBuildInfo()
	if theirs, err := buildinfo.ReadFile(path); err == nil {
		return known && theirs.Path == ours.Path
	}
	// A script may run anything, so it is asked. If that comes to presize, Find gives the answer.
	ask := exec.Command(path, "version")
	ask.Env = append(ask.Environ(), asking+"=1")
	answer, _ := ask.CombinedOutput()
	return bytes.Contains(answer, []byte(errIsPresize.Error()))
}

const asking = "PRESIZE_ASKS_FOR_GO"

var errIsPresize = errors.New("this go is presize")
