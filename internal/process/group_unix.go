//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// Group readies cmd to lead a process group, and returns how to signal it and all
// that it starts.
func Group(cmd *exec.Cmd) (signal func(os.Signal)) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func(signal os.Signal) {
		_ = syscall.Kill(-cmd.Process.Pid, signal.(syscall.Signal)) // they may have ended
	}
}

// relayTo returns how to pass a signal on to cmd, and whether that reaches all that it starts. That takes
// a process group, since go run passes no signal to its program. But on a terminal the command must
// stay in our group to read its input, and there Ctrl-C has reached it already.
func relayTo(cmd *exec.Cmd) (relay func(os.Signal), reachesAll bool) {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return Group(cmd), true
	}
	terminal.Close()
	return func(signal os.Signal) {
		if signal != os.Interrupt {
			_ = cmd.Process.Signal(signal)
		}
	}, false
}

// Shell returns the command line that runs a script.
func Shell(script string) []string { return []string{"sh", "-c", script} }
