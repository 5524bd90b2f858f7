package main

import (
	"bytes"
	"log/slog"
	"net"
	"testing"

	"github.com/presize-dev/presize/bench/programs/load"
)

func TestEveryCallIsAnsweredAndLogged(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var logged bytes.Buffer
	server := newServer(slog.New(slog.NewJSONHandler(&logged, nil)))
	go func() { _ = server.Serve(listener) }() // the load reports a server that is not there
	err = load.Calls(listener.Addr().(*net.TCPAddr).Port, 100)
	server.GracefulStop()
	if lines := bytes.Count(logged.Bytes(), []byte("\n")); err != nil || lines != 100 {
		t.Errorf("100 calls gave %d lines of log, and the error %v", lines, err)
	}
}
