package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// WriteFile writes a file whole or not at all, and an old one stays as it was until then. A signal that
// comes meanwhile is held back, so that no temporary file is left, and is then the error.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular(): // such as /dev/stdout, which must not be replaced
		return os.WriteFile(path, data, 0o666)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", path)
	}
	stops, release := CatchStops()
	err = maybe.WriteFile(path, data, 0o666)
	release()
	if err != nil {
		return err
	}
	return stops.Err()
}
