// Package paired compares the CPU time of programs that do the same fixed work.
//
// On a shared machine, one program's time varies by tens of percent from run to
// run. Programs that run at the same moment on the same CPUs meet the same
// noise, and the ratio of their times holds to about a percent.
package paired

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// An Arm is one of the programs to compare.
type Arm struct {
	Argv []string
	Env  []string
}

// A Ratio is an arm's CPU time over the first arm's, across the rounds.
type Ratio struct {
	Median, Low, High float64
}

// Compare runs all arms together on some CPUs, for a number of rounds, and
// returns a ratio for each.
func Compare(arms []Arm, cpus, rounds int) ([]Ratio, error) {
	samples := make([][]float64, len(arms))
	for round := range rounds {
		seconds, err := runTogether(arms, cpus, round)
		if err != nil {
			return nil, err
		}
		for i := range arms {
			samples[i] = append(samples[i], seconds[i]/seconds[0])
		}
	}
	ratios := make([]Ratio, len(arms))
	for i, s := range samples {
		ratios[i] = Ratio{Median(s), slices.Min(s), slices.Max(s)}
	}
	return ratios, nil
}

// Median returns the middle of some values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// runTogether starts a different arm first in each round.
func runTogether(arms []Arm, cpus, round int) ([]float64, error) {
	cmds := make([]*exec.Cmd, len(arms))
	err := onCPUs(cpus, func() error {
		for n := range arms {
			i := (n + round) % len(arms)
			cmd := exec.Command(arms[i].Argv[0], arms[i].Argv[1:]...)
			cmd.Env = slices.Concat(os.Environ(), []string{"PRESIZE=", "GOMAXPROCS=" + strconv.Itoa(cpus)}, arms[i].Env)
			cmd.Stderr = new(bytes.Buffer)
			if err := cmd.Start(); err != nil {
				return err
			}
			cmds[i] = cmd
		}
		return nil
	})
	seconds := make([]float64, len(arms))
	for i, cmd := range cmds {
		if cmd == nil {
			continue
		}
		if failure := cmd.Wait(); failure != nil {
			err = errors.Join(err, fmt.Errorf("%v: %w\n%s", cmd, failure, cmd.Stderr))
			continue
		}
		seconds[i] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	return seconds, err
}
