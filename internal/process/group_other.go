//go:build !unix

package process

import (
	"os"
	"os/exec"
)

// relayTo has nothing to do where Ctrl-C reaches every process of the console.
func relayTo(*exec.Cmd) func(os.Signal) { return func(os.Signal) {} }
