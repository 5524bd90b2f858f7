// Package load has the clients that give the benchmark's servers their work.
//
// A load does a fixed amount of work on one port of 127.0.0.1. It checks every response,
// and fails if one is wrong or late.
package load

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"
)

const (
	// clients is how many requests are in flight at once.
	clients = 32

	// patience bounds each exchange. It is long because six servers may share one CPU.
	patience = time.Minute
)

func address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

func dial(port int) (net.Conn, error) { return net.DialTimeout("tcp", address(port), patience) }

// Await returns once a server listens on a port.
func Await(ctx context.Context, port int) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		conn, err := dial(port)
		if err == nil {
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for the server: %w", err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// share deals out the jobs numbered below n. Each worker stops at its first failure.
func share(workers, n int, do func(worker, job int) error) error {
	failures := make([]error, workers)
	var wg sync.WaitGroup
	for worker := range workers {
		wg.Go(func() {
			for job := worker; job < n && failures[worker] == nil; job += workers {
				failures[worker] = do(worker, job)
			}
		})
	}
	wg.Wait()
	return cmp.Or(failures...)
}
