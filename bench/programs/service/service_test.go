package main

import (
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/presize-dev/presize/bench/programs/load"
)

func TestLoadThroughProxy(t *testing.T) {
	const orders = 200
	var logged strings.Builder
	service := httptest.NewServer(newService(slog.New(slog.NewJSONHandler(&logged, nil))))
	proxy := httptest.NewServer(newProxy(service.Listener.Addr()))
	err := load.Orders(proxy.Listener.Addr().(*net.TCPAddr).Port, orders)
	// Closing waits for the handlers, which log after they answer.
	proxy.Close()
	service.Close()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"msg":"quoted"`, `"client":"127.0.0.1"`} {
		if got := strings.Count(logged.String(), want); got != orders {
			t.Errorf("%d lines of the log have %s, want %d", got, want, orders)
		}
	}
}
