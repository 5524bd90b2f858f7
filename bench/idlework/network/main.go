// Network is one server, or the clients of one, on loopback. Package control says how it is driven.
package main

import (
	"flag"
	"log"
	"net"
	"strconv"
	"time"
)

var works = map[string]func() error{
	"serve-websocket": serveWebSockets,
	"serve-http":      serveHTTP,
	"serve-https":     serveHTTPS,
	"serve-tunnel":    serveTunnel,
	"dial-websocket":  func() error { return keepOpen(dialEchoes) },
	"dial-centrifuge": func() error { return keepOpen(dialCentrifuge) },
	"dial-http":       func() error { return keepOpen(dialHTTP) },
	"dial-https":      func() error { return keepOpen(dialHTTPS) },
}

var (
	count  = flag.Int("n", 1000, "for clients: connections")
	port   = flag.Int("port", 0, "for clients and the tunnel: the port to connect to")
	period = flag.Duration("period", 0, "for clients: the time between a connection's messages, or 0 for none")
	buffer = flag.Int("buffer", 0, "for serve-websocket: the bytes of each buffer, or 0 to keep net/http's")
	ping   = flag.Duration("ping", 20*time.Second, "for serve-websocket: the time between a connection's pings")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	work, ok := works[flag.Arg(0)]
	if !ok {
		log.Fatalf("unknown work %q", flag.Arg(0))
	}
	if err := work(); err != nil {
		log.Fatalf("%s: %v", flag.Arg(0), err)
	}
}

func peerAddress() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(*port)) }
