package load

import (
	"crypto/sha256"
	"fmt"
	"net"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

// largestDatagram is what DNS allows over UDP without extensions.
const largestDatagram = 512

// addressOf gives each name an address of its own, so that a server that mixes up answers is caught.
func addressOf(name dnsmessage.Name) dnsmessage.AResource {
	hash := sha256.Sum256([]byte(name.String()))
	return dnsmessage.AResource{A: [4]byte{127, hash[0], hash[1], hash[2]}}
}

// ServeNames is the server that belongs behind a forwarder under Queries. It runs until conn is closed.
func ServeNames(conn net.PacketConn) {
	datagram := make([]byte, largestDatagram)
	for {
		n, client, err := conn.ReadFrom(datagram)
		if err != nil {
			return
		}
		var message dnsmessage.Message
		if message.Unpack(datagram[:n]) != nil || len(message.Questions) != 1 {
			continue
		}
		name := message.Questions[0].Name
		record := addressOf(name)
		message.Response, message.RecursionAvailable = true, true
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET, TTL: 300}, Body: &record,
		}}
		if answer, err := message.Pack(); err == nil {
			_, _ = conn.WriteTo(answer, client) // the client reports what it misses
		}
	}
}

// Queries asks for so many addresses over UDP. Nine in ten are for one of 499 names that a cache
// will soon have, and the others are for names that it has never seen.
func Queries(port, queries int) error {
	var conns [clients]net.Conn
	for i := range conns {
		conn, err := net.Dial("udp", address(port))
		if err != nil {
			return err
		}
		defer conn.Close()
		conns[i] = conn
	}
	return share(clients, queries, func(client, number int) error {
		name := fmt.Sprintf("service-%d.example.", number%499)
		if number%10 == 0 {
			name = fmt.Sprintf("rare-%d.example.", number)
		}
		return query(conns[client], uint16(number), dnsmessage.MustNewName(name))
	})
}

func query(conn net.Conn, id uint16, name dnsmessage.Name) error {
	message := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: id, RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}},
	}
	datagram, err := message.AppendPack(make([]byte, 0, largestDatagram))
	if err != nil {
		return err
	}
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if _, err := conn.Write(datagram); err != nil {
		return err
	}
	n, err := conn.Read(datagram[:largestDatagram])
	if err != nil {
		return fmt.Errorf("asking for %v: %w", name, err)
	}
	if message.Unpack(datagram[:n]) == nil && message.ID == id && len(message.Answers) == 1 {
		if record, ok := message.Answers[0].Body.(*dnsmessage.AResource); ok && *record == addressOf(name) {
			return nil
		}
	}
	return fmt.Errorf("asking for %v: wrong answer %q", name, datagram[:n])
}
