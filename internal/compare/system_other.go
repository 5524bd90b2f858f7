//go:build !linux

package compare

import (
	"os"
	"os/exec"
)

// Only on Linux are arms confined to the same CPUs, and their memory measured.

func chooseCPUs(int) (work, spare cpuSet, err error) { return nil, nil, nil }

func startOn(_ cpuSet, cmd *exec.Cmd) error { return cmd.Start() }

func watchMemory(int) func(*os.ProcessState) float64 {
	return func(*os.ProcessState) float64 { return 0 }
}

func residentMemory(int) float64 { return 0 }

func cpuTimeOf(int) float64 { return 0 }

func setPaused(*child, bool) {}
