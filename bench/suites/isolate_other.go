//go:build !linux

package main

import (
	"context"
	"errors"
	"os/exec"
)

var errNoNamespaces = errors.New("the tests need a network namespace, which only Linux has")

// isolatedCommand returns a command that refuses to start.
func isolatedCommand(context.Context, ...string) *exec.Cmd { return &exec.Cmd{Err: errNoNamespaces} }

func checkIsolation(context.Context) error { return errNoNamespaces }

func becomeIsolatedIfAsked() {}
