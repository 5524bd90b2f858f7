package main

import (
	"fmt"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// A socket is the client's end of a WebSocket connection. It answers pings by itself.
type socket struct {
	conn    *websocket.Conn
	writing sync.Mutex
	replies chan string
}

func dialSocket() (*socket, error) {
	// Small buffers keep tens of thousands of clients light.
	dialer := websocket.Dialer{ReadBufferSize: 256, WriteBufferSize: 256, HandshakeTimeout: replyTimeout}
	conn, _, err := dialer.Dial("ws://"+peerAddress(), nil)
	if err != nil {
		return nil, err
	}
	s := &socket{conn: conn, replies: make(chan string, 1)}
	go func() { log.Fatalf("a WebSocket connection has ended: %v", s.receive()) }()
	return s, nil
}

// centrifugePing is both the ping and the pong of centrifuge's protocol. WebSocket's own
// pings are answered inside ReadMessage.
const centrifugePing = "{}"

// receive returns only with an error.
func (s *socket) receive() error {
	for {
		_, frame, err := s.conn.ReadMessage()
		if err != nil {
			return err
		}
		// Centrifuge may put several messages in a frame, one on each line.
		for message := range strings.SplitSeq(strings.TrimSpace(string(frame)), "\n") {
			if message != centrifugePing {
				s.replies <- message
			} else if err := s.send(centrifugePing); err != nil {
				return err
			}
		}
	}
}

func (s *socket) send(message string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.conn.WriteMessage(websocket.TextMessage, []byte(message))
}

// ask sends a message, and checks how the reply begins.
func (s *socket) ask(message, want string) error {
	if err := s.send(message); err != nil {
		return err
	}
	select {
	case reply := <-s.replies:
		if !strings.HasPrefix(reply, want) {
			return fmt.Errorf("the reply to %s is %s", message, reply)
		}
		return nil
	case <-time.After(replyTimeout):
		return fmt.Errorf("no reply to %s in %v", message, replyTimeout)
	}
}

func dialEchoes() (exchange, error) {
	const message = `{"room":"lobby","text":"hello"}`
	s, err := dialSocket()
	if err != nil {
		return nil, err
	}
	echo := func() error { return s.ask(message, message) }
	return echo, echo()
}

func dialCentrifuge() (exchange, error) {
	s, err := dialSocket()
	if err != nil {
		return nil, err
	}
	echo := func() error { return s.ask(`{"id":2,"rpc":{"data":"hello"}}`, `{"id":2,"rpc":{"data":"hello"}}`) }
	return echo, s.ask(`{"id":1,"connect":{}}`, `{"id":1,"connect":{`)
}
