// Package prepare gets what the commands of this module work on: presize as it is in
// this repository, and other people's modules at pinned versions.
package prepare

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/presize-dev/presize/internal/process"
)

// DefaultCache returns a folder in the user's cache, or "" if the user has none.
func DefaultCache(name string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

var patchHash = regexp.MustCompile(`patch (\w+)`)

// Presize builds the command into a folder, and returns its path and the hash of its patch.
// The working folder must be the root of this module.
func Presize(ctx context.Context, dir string) (command, patch string, err error) {
	command = filepath.Join(dir, "presize")
	if _, _, err := process.Output(ctx, "..", nil, "go", "build", "-o", command, "./cmd/presize"); err != nil {
		return "", "", err
	}
	version, _, err := process.Output(ctx, "", nil, command, "version")
	if err != nil {
		return "", "", err
	}
	match := patchHash.FindStringSubmatch(version)
	if match == nil {
		return "", "", fmt.Errorf("presize version names no patch: %q", version)
	}
	return command, match[1], nil
}

// Module makes root a copy of a module, unless root exists. In the module cache, go allows
// no overlay and a test can't write. The copy's own go.mod and go.sum pin all that it needs.
func Module(ctx context.Context, path, version, root string) error {
	if _, err := os.Stat(root); err == nil {
		return nil
	}
	// Outside any module, the download can't add to a go.sum.
	answer, _, err := process.Output(ctx, os.TempDir(), nil, "go", "mod", "download", "-json", path+"@"+version)
	var downloaded struct{ Dir, Error string }
	unreadable := json.Unmarshal([]byte(answer), &downloaded)
	if downloaded.Error != "" {
		return errors.New(downloaded.Error)
	}
	if err != nil || unreadable != nil {
		return errors.Join(err, unreadable)
	}
	// A copy that was interrupted must not pass for a whole one.
	partial := root + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.CopyFS(partial, os.DirFS(downloaded.Dir)); err != nil {
		return err
	}
	return os.Rename(partial, root)
}
