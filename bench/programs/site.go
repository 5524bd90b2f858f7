package main

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/presize-dev/presize/bench/programs/load"
	"github.com/presize-dev/presize/internal/process"
)

// A site is where the programs run.
type site struct {
	dir    string // temporary, and every program's working folder
	goroot string
	origin *httptest.Server // what Caddy is a proxy for
	names  net.PacketConn   // what CoreDNS forwards to
}

func newSite(ctx context.Context) (*site, error) {
	goroot, _, err := process.Output(ctx, "", nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "presize-programs")
	if err != nil {
		return nil, err
	}
	names, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go load.ServeNames(names)
	origin := httptest.NewServer(load.Origin())
	return &site{dir: dir, goroot: strings.TrimSpace(goroot), origin: origin, names: names}, removeOutputs(dir)
}

func (s *site) close() {
	s.origin.Close()
	if err := errors.Join(s.names.Close(), os.RemoveAll(s.dir)); err != nil {
		log.Print(err)
	}
}

// environment returns the variables that every arm runs with.
func (s *site) environment() []string {
	return []string{
		// Caddy keeps its state in these.
		"XDG_CONFIG_HOME=" + filepath.Join(s.dir, "config"),
		"XDG_DATA_HOME=" + filepath.Join(s.dir, "data"),
		// go/types reads GOROOT, and would otherwise run cgo and a C compiler on package net.
		"GOROOT=" + s.goroot,
		"CGO_ENABLED=0",
	}
}

// serve starts a server on a free port, and calls use once it listens there.
func (s *site) serve(ctx context.Context, binary string, args []string, use func(pid, port int) error) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	var output strings.Builder
	cmd := exec.CommandContext(ctx, binary)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, strings.ReplaceAll(arg, "{port}", strconv.Itoa(port)))
	}
	cmd.Dir, cmd.Stderr = s.dir, &output
	cmd.Env = append(append(cmd.Environ(), s.environment()...), "PORT="+strconv.Itoa(port))
	if err := cmd.Start(); err != nil {
		return err
	}
	if err = load.Await(ctx, port); err == nil {
		err = use(cmd.Process.Pid, port)
	}
	kill()
	_ = cmd.Wait() // it says only that the server was killed
	if err != nil {
		return &process.Failure{Cause: err, Output: output.String()}
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *site) write(name, text string) error { return writeFile(filepath.Join(s.dir, name), text) }

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}
