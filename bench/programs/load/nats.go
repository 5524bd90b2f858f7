package load

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"time"
)

const (
	// A publisher waits until its burst has arrived, so the server never drops a slow subscriber.
	burstSize   = 100
	payloadSize = 128
)

// Messages sends bursts of 100 messages through a NATS server. Each client is a publisher,
// with a subscriber on another connection.
func Messages(port, bursts int) error {
	var relays [clients]relay
	for client := range relays {
		subscriber, err := dialNATS(port, fmt.Sprintf("SUB events.%d.* 1\r\n", client))
		if err != nil {
			return err
		}
		defer subscriber.Close()
		publisher, err := dialNATS(port, "")
		if err != nil {
			return err
		}
		defer publisher.Close()
		relays[client] = newRelay(client, publisher, subscriber)
	}
	return share(clients, bursts, func(client, _ int) error { return relays[client].pass() })
}

// A relay's messages are made once, or making them would cost more than serving them.
type relay struct {
	publisher, subscriber *natsConn
	burst                 []byte
	headers, payloads     [burstSize][]byte
}

func newRelay(client int, publisher, subscriber *natsConn) relay {
	r := relay{publisher: publisher, subscriber: subscriber}
	for i := range burstSize {
		subject := fmt.Sprintf("events.%d.%d", client, i%10)
		r.headers[i] = fmt.Appendf(nil, "MSG %s 1 %d\r\n", subject, payloadSize)
		r.payloads[i] = fmt.Appendf(nil, "%0*d\r\n", payloadSize, client*burstSize+i)
		r.burst = fmt.Appendf(r.burst, "PUB %s %d\r\n%s", subject, payloadSize, r.payloads[i])
	}
	return r
}

func (r *relay) pass() error {
	if err := r.publisher.send(r.burst); err != nil {
		return err
	}
	if err := r.subscriber.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	for i := range burstSize {
		if err := r.subscriber.expect(r.headers[i], r.payloads[i]); err != nil {
			return err
		}
	}
	return nil
}

type natsConn struct {
	net.Conn
	reader *bufio.Reader
}

// dialNATS returns once the server has carried out some first commands.
func dialNATS(port int, commands string) (*natsConn, error) {
	conn, err := dial(port)
	if err != nil {
		return nil, err
	}
	c := &natsConn{conn, bufio.NewReaderSize(conn, 32<<10)}
	err = c.send([]byte("CONNECT {\"verbose\":false}\r\n" + commands + "PING\r\n"))
	if err == nil {
		err = c.expect([]byte("PONG\r\n"))
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *natsConn) send(data []byte) error {
	if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	_, err := c.Write(data)
	return err
}

// expect reads some lines, and passes over those that the server may send at any time.
func (c *natsConn) expect(lines ...[]byte) error {
	for len(lines) > 0 {
		switch got, err := c.reader.ReadSlice('\n'); {
		case err != nil:
			return fmt.Errorf("waiting for %q: %w", lines[0], err)
		case bytes.Equal(got, lines[0]):
			lines = lines[1:]
		case string(got) == "PING\r\n":
			if _, err := io.WriteString(c, "PONG\r\n"); err != nil {
				return err
			}
		case !bytes.HasPrefix(got, []byte("INFO ")):
			return fmt.Errorf("got %q, want %q", got, lines[0])
		}
	}
	return nil
}
