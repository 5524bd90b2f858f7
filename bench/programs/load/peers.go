package load

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// PeersPerService is how many instances each service in the catalogue has.
const PeersPerService = 8

// Latencies are how long each request of a load took.
type Latencies []time.Duration

// Percentile returns the time within which so many in 100 were done.
func (l Latencies) Percentile(percent float64) time.Duration {
	return slices.Sorted(slices.Values(l))[int(float64(len(l))*percent/100)]
}

// Peers makes so many requests of the catalogue, at a rate for each second. That may be infinite.
// A request that has to wait for its client's last one is timed from when it was due.
func Peers(port, requests int, rate float64) (Latencies, error) {
	all := newHTTPClients(port, clients)
	defer all.close()
	latencies := make(Latencies, requests)
	start := time.Now()
	return latencies, share(clients, requests, func(client, number int) error {
		began := start.Add(time.Duration(float64(number) / rate * float64(time.Second)))
		if early := time.Until(began); early > 0 {
			time.Sleep(early)
			began = time.Now() // the server is not to blame for a sleep that ends late
		}
		answer, err := all[client].exchange(http.MethodGet, fmt.Sprint("/peers/", number), nil, KeepAlive)
		latencies[number] = time.Since(began)
		if err == nil && bytes.Count(answer, []byte(`"ID":`)) != PeersPerService {
			return fmt.Errorf("request %d: wrong peers: %q", number, answer)
		}
		return err
	})
}
