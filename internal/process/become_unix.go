//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// Become replaces this process with a command, which so gets its files and its
// signals, and gives its exit status. It returns only if that fails.
func Become(argv []string) error {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("running %s: %w", path, syscall.Exec(path, argv, os.Environ()))
}
