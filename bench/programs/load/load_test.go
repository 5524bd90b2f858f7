package load

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// serve returns a server, its port, and a count of the connections that it has accepted.
func serve(t *testing.T, handler http.Handler) (*httptest.Server, int, *atomic.Int32) {
	accepted := new(atomic.Int32)
	server := httptest.NewUnstartedServer(handler)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			accepted.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server, server.Listener.Addr().(*net.TCPAddr).Port, accepted
}

func TestPagesReuseConnectionsAsAsked(t *testing.T) {
	const requests = 100
	for reuse, want := range map[Reuse]int32{KeepAlive: clients, CloseEach: requests} {
		_, port, accepted := serve(t, Origin())
		if err := Pages(port, requests, reuse); err != nil {
			t.Fatal(err)
		}
		if got := accepted.Load(); got != want {
			t.Errorf("reuse %d: %d connections, want %d", reuse, got, want)
		}
	}
}

func TestWrongResponsesFail(t *testing.T) {
	_, wrong, _ := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"customer":"customer-0","total_cents":1}`)
	}))
	_, missing, _ := serve(t, http.NotFoundHandler())
	for want, err := range map[string]error{
		"wrong page":    Pages(wrong, 1, KeepAlive),
		"Total:1}":      Orders(wrong, 1),
		"404 Not Found": Pages(missing, 1, KeepAlive),
		`want "PONG`:    Messages(missing, clients),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %s", err, want)
		}
	}
}

func TestQueriesCheckEachAnswer(t *testing.T) {
	echo := func(conn net.PacketConn) {
		datagram := make([]byte, largestDatagram)
		if n, client, err := conn.ReadFrom(datagram); err == nil {
			_, _ = conn.WriteTo(datagram[:n], client)
		}
	}
	ask := func(server func(net.PacketConn), queries int) error {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		go server(conn)
		return Queries(conn.LocalAddr().(*net.UDPAddr).Port, queries)
	}
	if err := ask(ServeNames, 200); err != nil {
		t.Error(err)
	}
	if err := ask(echo, 1); err == nil || !strings.Contains(err.Error(), "wrong answer") {
		t.Errorf("a question was taken for its answer: %v", err)
	}
}

func TestP99LeavesOutTheSlowestHundredth(t *testing.T) {
	var latencies Latencies
	for nanos := time.Duration(999); nanos >= 0; nanos-- {
		latencies = append(latencies, nanos)
	}
	if got := latencies.Percentile(99); got != 990 {
		t.Errorf("got %d, want 990", got)
	}
}

func TestCrowdNoticesDroppedConnections(t *testing.T) {
	server, port, _ := serve(t, Origin())
	crowd, err := NewCrowd(port, 10)
	if err != nil {
		t.Fatal(err)
	}
	defer crowd.Close()
	if err := crowd.Ask(2); err != nil {
		t.Fatal(err)
	}
	server.CloseClientConnections()
	if crowd.Ask(1) == nil {
		t.Error("the crowd got pages after its connections were closed")
	}
}

// A server that stalls delays every request that falls due meanwhile, and not only those in flight.
func TestPeersCountsFromWhenARequestIsDue(t *testing.T) {
	const stall, requests = 400 * time.Millisecond, 10 * clients
	began := time.Now()
	_, port, _ := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(time.Until(began.Add(stall)))
		_, _ = io.WriteString(w, strings.Repeat(`"ID":`, PeersPerService))
	}))
	delay := time.Since(began)
	latencies, err := Peers(port, requests, requests/(stall/4).Seconds())
	if err != nil || latencies.Percentile(50) < stall/4-delay {
		t.Errorf("got the latencies %v, and the error %v", latencies, err)
	}
}
