package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/presize-dev/presize/internal/rt/recording/layout"
)

// Recordings returns the paths of the recordings in a folder.
func Recordings(dir string) (paths []string, err error) {
	paths, _, err = recordingsIn(dir)
	return paths, err
}

// recordingsIn also returns an error for each thing that has a recording's name but is no file.
// Opening a FIFO would wait for ever.
func recordingsIn(dir string) (paths []string, notFiles []error, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), layout.Suffix) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			notFiles = append(notFiles, fmt.Errorf("%s: it is not a regular file", path))
			continue
		}
		paths = append(paths, path)
	}
	return paths, notFiles, err
}

// Expand replaces each folder among inputs by its recordings, and drops repeats. It has an
// error in notFiles for each thing in those folders that it leaves out.
func Expand(inputs []string) (expanded []string, notFiles []error, err error) {
	seen := map[string]bool{}
	isNew := func(path string) bool {
		key, _ := filepath.Abs(path)
		wasSeen := seen[key]
		seen[key] = true
		return !wasSeen
	}
	for _, input := range inputs {
		if !isNew(input) {
			continue
		}
		if !isFolder(input) {
			expanded = append(expanded, input)
			continue
		}
		paths, leftOut, err := recordingsIn(input)
		if err != nil {
			return nil, nil, err
		}
		if len(paths) == 0 {
			return nil, nil, fmt.Errorf("%s: the folder has no recordings (*%s)", input, layout.Suffix)
		}
		notFiles = append(notFiles, leftOut...)
		for _, path := range paths {
			if isNew(path) {
				expanded = append(expanded, path)
			}
		}
	}
	return expanded, notFiles, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
