package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/process"
)

// outputPath is for a command that writes a file, or a folder of them. The port keeps the arms apart.
const outputPath = "output/{port}"

// removeOutputs empties the folder of all runs so far, which add up to hundreds of megabytes.
func removeOutputs(dir string) error {
	folder := filepath.Join(dir, filepath.Dir(outputPath))
	return errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777))
}

// checkOutputs makes sure that a command writes the same bytes with presize as without.
// A server needs no such run, since its load checks every response.
func checkOutputs(ctx context.Context, setup compare.Setup) error {
	want, err := digestOutput(ctx, setup, *setup.Stock())
	if err != nil {
		return err
	}
	for _, arm := range setup.Arms {
		if !slices.Equal(arm.Args, setup.Presize().Args) {
			continue // it is not presize's binary
		}
		got, err := digestOutput(ctx, setup, arm)
		if err != nil {
			return err
		}
		if got != want {
			return fmt.Errorf("the output of %s differs from stock's", arm.Name)
		}
	}
	return nil
}

// digestOutput runs an arm once, and hashes what it prints and the files that it writes.
func digestOutput(ctx context.Context, setup compare.Setup, arm compare.Arm) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, setup.Timeout)
	defer cancel()
	fill := strings.NewReplacer("{port}", "check")
	args := slices.Clone(arm.Args)
	for _, arg := range setup.Args {
		args = append(args, fill.Replace(arg))
	}
	digest := sha256.New()
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, arm.Binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = setup.Dir, digest, &complaints
	cmd.Env = append(cmd.Environ(), "PRESIZE="+arm.Settings)
	if err := cmd.Run(); err != nil {
		return "", &process.Failure{Cause: fmt.Errorf("%s: %w", arm.Name, err), Output: complaints.String()}
	}

	outputs := filepath.Join(setup.Dir, filepath.Dir(outputPath))
	err := filepath.WalkDir(outputs, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		digest.Write(data)
		return err
	})
	if err != nil {
		return "", err
	}
	return string(digest.Sum(nil)), removeOutputs(setup.Dir)
}
