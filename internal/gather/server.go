package gather

import (
	"errors"
	"fmt"
	"sync"

	"github.com/presize-dev/presize/internal/fetch"
	"github.com/presize-dev/presize/internal/frames"
	"github.com/presize-dev/presize/internal/growth"
)

// readServer reads what it can of a running program's routes. It fails only if it can read none.
func (r *Reader) readServer(input string, routes []fetch.Route) error {
	// The routes that watch for a while do so together, and the others then see the state that this left.
	replies := make([]loaded, len(routes))
	var watching sync.WaitGroup
	for i, route := range routes {
		if !route.Watches {
			watching.Wait()
			replies[i] = r.load(route.URL)
			continue
		}
		watching.Go(func() { replies[i] = r.load(route.URL) })
	}
	watching.Wait()

	var failures []error
	for i, reply := range replies {
		err := r.addLoaded(reply, false)
		if isFatal(err) {
			return fmt.Errorf("%s: %w", input, err)
		}
		if err != nil {
			failures = append(failures, err)
			r.Skipped = append(r.Skipped, fmt.Errorf("the %s of %s: %w", routes[i].Name, input, err))
		}
	}
	if len(failures) == len(routes) {
		return fmt.Errorf("%s: %w", input, failures[0])
	}
	return nil
}

// isFatal reports whether an error is one that other inputs can't make up for.
func isFatal(err error) bool {
	return errors.Is(err, frames.ErrMismatch) || errors.Is(err, errSwells) || errors.Is(err, growth.ErrMixed)
}
