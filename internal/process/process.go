// Package process runs other programs, and passes signals to them.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
)

// An ExitError says that a program failed and has said why itself.
type ExitError struct {
	Code int
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("exit status %d", e.Code)
}

// Run runs a command line with this process's input and standard error, and
// waits for it. An interrupt from the terminal reaches both, and is left to
// the command to act on.
func Run(argv []string, stdout io.Writer) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	cmd := command(argv, stdout)
	return outcome(cmd, cmd.Run())
}

func command(argv []string, stdout io.Writer) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, os.Stderr
	return cmd
}

func outcome(cmd *exec.Cmd, err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return &ExitError{exit.ExitCode()}
	}
	if err != nil {
		return fmt.Errorf("running %s: %w", cmd.Args[0], err)
	}
	return nil
}
