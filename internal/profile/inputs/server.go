package inputs

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/presize-dev/presize/internal/profile/fetch"
	"github.com/presize-dev/presize/internal/profile/frames"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

var errNotAProfile = errors.New("the server's answer is not a profile: is this the URL of net/http/pprof?")

// readServer reads what it can of a running program's routes. It fails only if it can read none.
func (r *Reader) readServer(name string, routes []fetch.Route, settingsURL string) error {
	// The routes that watch for a while go first, and the others then see the state that this left.
	replies := make([]loaded, len(routes))
	for _, watches := range []bool{true, false} {
		var requests sync.WaitGroup
		for i, route := range routes {
			if route.Watches == watches {
				requests.Go(func() { replies[i] = r.load(route.URL) })
			}
		}
		requests.Wait()
	}

	var failures []error
	for i, reply := range replies {
		if errors.Is(reply.err, errForeign) || isJSON(reply.data) {
			reply.err = errNotAProfile
		}
		switch err := r.addLoaded(reply, false); {
		case isFatal(err):
			return fmt.Errorf("%s: %w", name, err)
		case err != nil:
			failures = append(failures, fmt.Errorf("the %s of %s: %w", routes[i].Name, name, err))
		}
	}
	if len(failures) == len(routes) {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(failures[0]))
	}
	r.Skipped = append(r.Skipped, failures...)

	// A stock program lacks this route, so a failure is no news.
	line, _, _ := fetch.Load(settingsURL, func([]byte) error { return nil }, r.Progress)
	// Only presize's own line says that it is on. A mistake there is a setting of a later release.
	unknown := settings.Defaults()
	unknown.Off = true
	if inEffect, _ := settings.Parse(unknown, string(line)); !inEffect.Off && bytes.Contains(line, []byte("off=0")) {
		r.merger.NotePresizeIsOn(inEffect)
	}
	return nil
}

// isFatal reports whether an error is one that other inputs can't make up for.
func isFatal(err error) bool {
	return errors.Is(err, frames.ErrMismatch) || errors.Is(err, errSwells) || errors.Is(err, model.ErrMixed)
}
