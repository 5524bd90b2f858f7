//go:build !unix

package process

import (
	"os"
	"os/exec"
)

// Group returns how to end cmd, which is all that a signal can do here.
func Group(cmd *exec.Cmd) (signal func(os.Signal)) {
	return func(os.Signal) { _ = cmd.Process.Kill() } // it may have ended
}

// relayTo has nothing to do where Ctrl-C reaches every process of the console.
func relayTo(*exec.Cmd) (relay func(os.Signal), reachesAll bool) { return func(os.Signal) {}, true }

// Shell returns the command line that runs a script.
func Shell(script string) []string { return []string{"cmd", "/c", script} }
