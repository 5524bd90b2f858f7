package sdk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// markerName is the file by which an SDK is known. It has the stamp.
	markerName = "PRESIZE"

	// An SDK is made in a folder of this name inside its own, which may be a mount point or the current folder.
	stagingName = ".presize-unfinished"
)

// A folder is one that an SDK may be written into: it is missing, is empty, or has only an earlier SDK.
type folder struct {
	path    string
	made    string   // the outermost folder that must be made for it, if any
	earlier []string // the names in it
}

func claim(dir, goroot string) (f folder, err error) {
	f.path, err = filepath.Abs(dir)
	if err != nil {
		return f, err
	}
	existing := f.path
	for isMissing(existing) {
		f.made, existing = existing, filepath.Dir(existing)
	}
	if isInside(existing, goroot) {
		return f, fmt.Errorf("%s is in the Go that is to be copied, which presize never writes to", dir)
	}
	if f.made != "" {
		return f, nil
	}
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return f, err
	}
	isSDK := !isMissing(filepath.Join(f.path, markerName))
	for _, entry := range entries {
		name := entry.Name()
		isGos := name == markerName || name == "go.env" || !isMissing(filepath.Join(goroot, name))
		switch {
		case name == stagingName: // from a run that was killed
		case !isSDK || !isGos:
			return f, fmt.Errorf("%s has %s in it: give a folder that is new or empty", dir, name)
		default:
			f.earlier = append(f.earlier, name)
		}
	}
	return f, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func isInside(path, root string) bool {
	path, pathErr := filepath.EvalSymlinks(path)
	root, rootErr := filepath.EvalSymlinks(root)
	relative, err := filepath.Rel(root, path)
	return errors.Join(pathErr, rootErr, err) == nil && filepath.IsLocal(relative)
}

// fill has write make the contents in another place, and moves them in only once they are whole.
func (f folder) fill(ctx context.Context, write func(root string) error) (err error) {
	staging := filepath.Join(f.path, stagingName)
	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	defer func() {
		if err != nil && f.made != "" {
			staging = f.made
		}
		err = errors.Join(err, os.RemoveAll(staging))
	}()
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(old, 0o777)); err != nil {
		return err
	}
	if err := write(fresh); err != nil {
		return err
	}
	entries, err := os.ReadDir(fresh)
	if err := errors.Join(err, context.Cause(ctx)); err != nil {
		return err
	}
	// From here on nothing takes long or needs space, so a signal can wait.
	for _, name := range f.earlier {
		if err := os.Rename(filepath.Join(f.path, name), filepath.Join(old, name)); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(fresh, entry.Name()), filepath.Join(f.path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
