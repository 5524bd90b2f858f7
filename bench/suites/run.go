package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A test binary ends itself at its timeout, and prints its goroutines. One whose runtime
// is stuck can't, and is killed this much later.
const killDelay = 20 * time.Second

// runEachArm adds one run in each arm to a result. They take turns, since tests may write
// in their package's folder.
func (r runner) runEachArm(ctx context.Context, res *result) error {
	dir := filepath.Join(r.logRoot(), res.pkg.String())
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for a := range armCount {
		logPath := filepath.Join(dir, fmt.Sprintf("%v-%d.log", a, len(res.runs[a])+1))
		status, err := r.execute(ctx, res.pkg, a, logPath)
		if err != nil {
			return err
		}
		outcomes, err := readLog(ctx, logPath, status)
		if err != nil {
			return err
		}
		res.runs[a] = append(res.runs[a], outcomes)
	}
	return nil
}

// execute runs a test binary, and writes all that it prints to a log.
func (r runner) execute(ctx context.Context, p testPackage, a arm, logPath string) (exit, error) {
	logFile, err := os.Create(logPath)
	if err != nil {
		return exit{}, err
	}
	defer logFile.Close()
	// The name is short, since tests put Unix sockets here, whose paths have a low limit.
	home, err := os.MkdirTemp("", "suite")
	if err != nil {
		return exit{}, err
	}
	defer os.RemoveAll(home)

	limited, cancel := context.WithTimeout(ctx, r.timeout+killDelay)
	defer cancel()
	cmd := isolatedCommand(limited, r.binary(p, a), "-test.v=test2json", "-test.short", "-test.paniconexit0",
		"-test.timeout="+r.timeout.String(), "-test.run="+p.suite.only, "-test.skip="+p.suite.skip)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.packageDir(p), logFile, logFile
	// Tests get none of the user's proxies, secrets or settings for the runtime.
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home}, a.environment()...)

	err = cmd.Run()
	if ctx.Err() != nil {
		return exit{}, context.Cause(ctx)
	}
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return exit{}, err
	}
	return exit{code: cmd.ProcessState.ExitCode(), killed: limited.Err() != nil}, nil
}
