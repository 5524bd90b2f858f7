//go:build !unix

package process

import "os"

// Become runs a command to its end, on systems where a process can't be
// replaced.
func Become(argv []string) error {
	return Run(argv, os.Stdout)
}
