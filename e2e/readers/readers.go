// Package readers has scenarios in which goroutines wait to read from the network, on loopback.
package readers

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"flag"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"time"

	"github.com/presize-dev/presize/e2e/gauge"
)

// BufferSize is a whole number of pages on every system.
const BufferSize = 1 << 20

const mark = 7

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func marked() []byte { return bytes.Repeat([]byte{mark}, BufferSize) }

func count(buffer []byte, value byte) int { return bytes.Count(buffer, []byte{value}) }

func released() int { return gauge.Metric("/presize/buffers/released:bytes") }

// awaitReader returns once a goroutine is waiting for the network in a call of Read or its like.
func awaitReader() {
	for stacks := make([]byte, 1<<20); ; time.Sleep(time.Millisecond) {
		for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
			if strings.Contains(stack, "[IO wait") && strings.Contains(stack, "poll.(*FD).Read") {
				return
			}
		}
	}
}

// wrapped hides the type of a connection, as most proxies do.
type wrapped struct{ net.Conn }

func tcpPair() (near, far net.Conn) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	near = must(net.Dial("tcp", listener.Addr().String()))
	return wrapped{near}, must(listener.Accept())
}

// tlsPair puts TLS on two connections, with the certificate that package httptest has.
func tlsPair(near, far net.Conn) (client, server *tls.Conn) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	client = tls.Client(near, &tls.Config{InsecureSkipVerify: true})
	server = tls.Server(far, &tls.Config{Certificates: lender.TLS.Certificates, SessionTicketsDisabled: true})
	done := make(chan error)
	go func() { done <- server.Handshake() }()
	must(0, client.Handshake())
	must(0, <-done)
	return client, server
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

var over = flag.String("over", "tcp", "for read: tcp, tls, udp or udpmsg")

func connect() (io.Reader, io.Writer) {
	switch *over {
	case "tcp":
		return tcpPair()
	case "tls":
		return tlsPair(tcpPair())
	}
	conn := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	return readerFunc(func(buffer []byte) (n int, err error) {
		if *over == "udp" {
			n, _, err = conn.ReadFrom(buffer)
		} else {
			n, _, _, _, err = conn.ReadMsgUDP(buffer, nil)
		}
		return n, err
	}), must(net.Dial("udp", conn.LocalAddr().String()))
}

var waitFor = flag.Duration("for", time.Second, "for read: how long the wait lasts")

// A Result has what was read, and how many of the buffer's bytes are as they were or are zero.
type Result struct {
	Text                       string
	Marked, Zeroes, EdgeMarked int
}

// Read waits to read into all but the first and last bytes of a marked buffer.
var Read = gauge.Define("read", func() (r Result) {
	from, to := connect()
	buffer, length := marked(), make(chan int)
	go func() {
		length <- must(from.Read(buffer[1 : BufferSize-1]))
	}()
	awaitReader()
	gauge.SleepFor(*waitFor)
	must(io.WriteString(to, "hello"))
	n := <-length
	r.Text, r.Marked, r.Zeroes = string(buffer[1:1+n]), count(buffer, mark), count(buffer, 0)
	r.EdgeMarked = count(buffer[1+n:4096], mark) + count(buffer[BufferSize-4096:], mark) + count(buffer[:1], mark)
	return r
})

// faulty panics in Read once it is armed.
type faulty struct {
	net.Conn
	isArmed bool
}

func (f *faulty) Read(buffer []byte) (int, error) {
	if f.isArmed {
		panic("a wrapper's bug")
	}
	return f.Conn.Read(buffer)
}

// AfterPanic has a Read of crypto/tls panic. Its goroutine recovers, keeps the buffer, and waits
// on another connection.
var AfterPanic = gauge.Define("afterpanic", func() (r Result) {
	near, far := tcpPair()
	wrapper := &faulty{Conn: near}
	client, _ := tlsPair(wrapper, far)
	wrapper.isArmed = true
	buffer := marked()
	go func() {
		defer func() {
			_ = recover()
			must(near.Read(make([]byte, 1)))
		}()
		must(client.Read(buffer))
	}()
	awaitReader()
	gauge.SleepFor(time.Second)
	r.Marked = count(buffer, mark)
	runtime.KeepAlive(far)
	return r
})

// holding keeps what is written to it, once it has somewhere to.
type holding struct {
	net.Conn
	held *bytes.Buffer
}

func (h *holding) Write(data []byte) (int, error) {
	if h.held != nil {
		return h.held.Write(data)
	}
	return h.Conn.Write(data)
}

// HalfAnAlert sends data, and the first byte of an alert. crypto/tls then waits for the rest
// with the data in its caller's buffer.
var HalfAnAlert = gauge.Define("halfanalert", func() (r Result) {
	const size, alert = 1000, 21
	near, far := tcpPair()
	wrapper := &holding{Conn: far}
	client, server := tlsPair(near, wrapper)
	wrapper.held = new(bytes.Buffer)
	must(server.Write(marked()[:size]))
	must(far.Write(append(wrapper.held.Bytes(), alert)))
	buffer, length := make([]byte, BufferSize), make(chan int)
	go func() {
		n, _ := client.Read(buffer) // it fails once the alert is cut off
		length <- n
	}()
	awaitReader()
	gauge.SleepFor(time.Second)
	must(0, far.Close())
	r.Marked = count(buffer[:<-length], mark)
	return r
})

// IdleServer gives the bytes that are released of one idle connection to a server of net/http, and
// the reply to its next request.
var IdleServer = gauge.Define("idleserver", func() (r struct {
	Released int
	Reply    string
}) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		must(io.WriteString(w, request.URL.Path))
	}))
	conn := must(net.Dial("tcp", server.Listener.Addr().String()))
	get := func(path string) string {
		must(io.WriteString(conn, "GET "+path+" HTTP/1.1\r\nHost: test\r\n\r\n"))
		response := must(http.ReadResponse(bufio.NewReader(conn), nil))
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
	get("/first")
	// The server may still be in its read of one byte, which watches for the client's leaving.
	for start := time.Now(); released() == 0 && time.Since(start) < time.Minute; {
		awaitReader()
		gauge.SleepFor(time.Second)
	}
	r.Released, r.Reply = released(), get("/second")
	return r
})
