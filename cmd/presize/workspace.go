package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/presize-dev/presize/internal/process"
)

// A workspace is what a command needs to build and run programs of its own.
type workspace struct {
	dir      string
	self     string // this executable
	progress *progress
}

// presizeWith returns the command line that stands in for "go", and builds with a -set.
func (w workspace) presizeWith(set string) []string { return []string{w.self, "-set=" + set} }

// inWorkspace cleans up after work, which Ctrl-C ends through its context.
func inWorkspace(stderr io.Writer, work func(context.Context, workspace) error) error {
	return untilSignal(stderr, func(ctx context.Context) error {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "presize")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		p := &progress{out: stderr, inPlace: isTerminal(stderr)}
		defer p.clear()
		return work(ctx, workspace{dir, self, p})
	})
}

// untilSignal lets work clean up after itself, and then gives a status that says if it was interrupted.
func untilSignal(stderr io.Writer, work func(context.Context) error) error {
	// Children are in groups of their own, which the terminal's signals don't reach.
	signals := []os.Signal{os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	restorePipes := process.SurviveBrokenPipes()
	defer restorePipes()

	err := work(ctx)
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "presize: interrupted")
		return &process.ExitError{Code: 130}
	}
	return err
}
