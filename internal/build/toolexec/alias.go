package toolexec

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Alias returns a copy of an executable under cacheDir, with the compiler's name,
// so that go will hand it long command lines in a response file.
func Alias(executable, cacheDir string) (string, error) {
	program, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cacheDir, "presize", fmt.Sprintf("%.8x", sha256.Sum256(program)))
	alias := filepath.Join(dir, "compile"+filepath.Ext(executable))
	if _, err := os.Stat(alias); err == nil {
		return alias, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// Builds may race to make it, and none may run half of it.
	partial := fmt.Sprintf("%s.%d", alias, os.Getpid())
	err = os.WriteFile(partial, program, 0o777)
	if err == nil {
		err = os.Rename(partial, alias)
	}
	if err != nil {
		_ = os.Remove(partial)
		if _, missing := os.Stat(alias); missing != nil {
			return "", errors.Join(err, missing)
		}
	}
	return alias, nil
}
