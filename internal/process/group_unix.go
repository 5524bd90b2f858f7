//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// relayTo readies cmd, and returns how to pass a signal on to it and all that it
// starts: go run passes none on itself.
//
// On a terminal the command must stay in our process group, to read its input,
// and there Ctrl-C has reached it already.
func relayTo(cmd *exec.Cmd) func(os.Signal) {
	if terminal, err := os.Open("/dev/tty"); err == nil {
		terminal.Close()
		return func(signal os.Signal) {
			if signal != os.Interrupt {
				_ = cmd.Process.Signal(signal) // it may have ended
			}
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func(signal os.Signal) { _ = syscall.Kill(-cmd.Process.Pid, signal.(syscall.Signal)) }
}
