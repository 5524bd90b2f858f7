package load

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Reuse says what becomes of a connection after a request.
type Reuse int

// The ways to treat a connection.
const (
	KeepAlive Reuse = iota
	CloseEach
)

// page is about a kilobyte. It names its path, so that a proxy that mixes up responses is caught.
func page(path string) string { return strings.Repeat("This is the page at "+path+".\n", 32) }

// Origin returns the server that belongs behind a proxy under Pages or a Crowd.
func Origin() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, page(r.URL.Path)) // the client reports what it misses
	})
}

// Pages gets so many pages from a proxy for Origin.
func Pages(port, requests int, reuse Reuse) error {
	all := newHTTPClients(port, clients)
	defer all.close()
	return share(clients, requests, func(client, request int) error { return all[client].getPage(request, reuse) })
}

func (c *httpClient) getPage(number int, reuse Reuse) error {
	path := fmt.Sprint("/pages/", number)
	got, err := c.exchange(http.MethodGet, path, nil, reuse)
	if err == nil && string(got) != page(path) {
		return fmt.Errorf("GET %s: wrong page %.60q", path, got)
	}
	return err
}
