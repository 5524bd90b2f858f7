package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/presize-dev/presize/bench/idlework/control"
)

func attend(listener net.Listener) error {
	return control.Attend(listener.Addr().(*net.TCPAddr).Port, control.HeapBytes)
}

// serveWebSockets is a chat server's usual shape, with a reader and a writer for each connection.
func serveWebSockets() error {
	upgrader := websocket.Upgrader{ReadBufferSize: *buffer, WriteBufferSize: *buffer}
	return attend(httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return // the client has been told
		}
		outbox := make(chan any, 1)
		go read(conn, outbox)
		go write(conn, outbox)
	})).Listener)
}

// read gives up on a client that misses two pings, so a connection that lasts has answered them.
func read(conn *websocket.Conn, outbox chan<- any) {
	defer close(outbox)
	extend := func(string) error { return conn.SetReadDeadline(time.Now().Add(*ping * 5 / 2)) }
	conn.SetPongHandler(extend)
	for extend("") == nil {
		var message any
		if conn.ReadJSON(&message) != nil {
			return
		}
		outbox <- message
	}
}

func write(conn *websocket.Conn, outbox <-chan any) {
	defer conn.Close()
	pings := time.NewTicker(*ping)
	defer pings.Stop()
	for {
		select {
		case message, open := <-outbox:
			if !open || conn.WriteJSON(message) != nil {
				return
			}
		case <-pings.C:
			if conn.WriteMessage(websocket.PingMessage, nil) != nil {
				return
			}
		}
	}
}

func serveHTTP() error  { return attend(httptest.NewServer(http.HandlerFunc(echoBody)).Listener) }
func serveHTTPS() error { return attend(httptest.NewTLSServer(http.HandlerFunc(echoBody)).Listener) }

func echoBody(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, _ = w.Write(body) // the client checks what arrives
}

// serveTunnel joins each connection to one of its own to another server.
func serveTunnel() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				log.Fatalf("the tunnel can't accept: %v", err)
			}
			go join(near)
		}
	}()
	return attend(listener)
}

// A wrapped connection hides its type, as those of most proxies do. So io.Copy uses a buffer,
// where it would otherwise have the kernel splice.
type wrapped struct{ net.Conn }

func join(near net.Conn) {
	far, err := net.Dial("tcp", peerAddress())
	if err != nil {
		log.Fatalf("the tunnel can't reach its upstream: %v", err)
	}
	go forward(far, near)
	forward(near, far)
}

func forward(to, from net.Conn) {
	defer to.Close()
	_, _ = io.Copy(wrapped{to}, wrapped{from}) // the client checks what arrives
}
