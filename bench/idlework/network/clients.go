package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/presize-dev/presize/bench/idlework/control"
)

// replyTimeout is long since all the servers are set up at once, perhaps on a busy machine.
const replyTimeout = time.Minute

// An exchange sends one message on a connection, and checks the reply.
type exchange func() error

// keepOpen makes the connections, each of which carries one message as it is dialled. It answers
// by trying them all, since memory that fell because they were dropped would prove nothing.
func keepOpen(dial func() (exchange, error)) error {
	conns := make([]exchange, *count)
	for i := range conns {
		conn, err := dial()
		if err != nil {
			return fmt.Errorf("opening connection %d: %w", i, err)
		}
		conns[i] = conn
	}
	var inUse sync.Mutex
	if *period > 0 {
		go chat(conns, &inUse)
	}
	return control.Attend(0, func() (float64, error) {
		inUse.Lock()
		defer inUse.Unlock()
		for i, conn := range conns {
			if err := conn(); err != nil {
				return 0, fmt.Errorf("connection %d no longer works: %w", i, err)
			}
		}
		return float64(len(conns)), nil
	})
}

// chat has an exchange on each connection once in a period, spread evenly over it. It keeps to
// the clock, where a ticker would drop messages, so that every server gets equally many.
func chat(conns []exchange, inUse *sync.Mutex) {
	start, gap := time.Now(), *period/time.Duration(len(conns))
	for i := 0; ; i++ {
		time.Sleep(time.Until(start.Add(time.Duration(i) * gap)))
		inUse.Lock()
		if err := conns[i%len(conns)](); err != nil {
			log.Fatalf("message %d: %v", i, err)
		}
		inUse.Unlock()
	}
}

func dialHTTP() (exchange, error) {
	conn, err := net.Dial("tcp", peerAddress())
	if err != nil {
		return nil, err
	}
	return func() error { return upload(conn) }, upload(conn)
}

func dialHTTPS() (exchange, error) {
	// The server is the benchmark's own, with httptest's certificate.
	conn, err := tls.Dial("tcp", peerAddress(), &tls.Config{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	return func() error { return upload(conn) }, upload(conn)
}

// uploadBody is large enough to touch nearly every page of the server's buffers.
var uploadBody = bytes.Repeat([]byte("abcdefghij"), 3000)

func upload(conn net.Conn) error {
	request, err := http.NewRequest(http.MethodPost, "http://"+peerAddress(), bytes.NewReader(uploadBody))
	if err != nil {
		return err
	}
	if err := conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return err
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	echo, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Equal(echo, uploadBody) {
		return fmt.Errorf("the echo differs from the upload: %s, with %d bytes", response.Status, len(echo))
	}
	return err
}
