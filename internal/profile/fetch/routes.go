package fetch

import (
	"cmp"
	"maps"
	"net/url"
	"strconv"
	"strings"
)

// A Route is one of net/http/pprof's.
type Route struct {
	Name    string // of what it gives
	URL     string
	Watches bool // it answers only after some seconds
}

// Routes returns all that a report reads of a running program, if an input is a bare host or pprof's
// index. It also returns the URL at which a patched program has its settings.
func Routes(input string) (routes []Route, settingsURL string) {
	address, ok := asURL(input)
	index, err := url.Parse(address)
	if !ok || err != nil {
		return nil, ""
	}
	folder := cmp.Or(strings.TrimSuffix(index.Path, "/"), "/debug/pprof")
	// A program may serve the index anywhere.
	if !strings.HasSuffix(folder, "/pprof") && !strings.HasSuffix(cmp.Or(index.Path, "/"), "/") {
		return nil, ""
	}
	// Any other parameter may be a proxy's, such as a token, so every route gets it.
	given := index.Query()
	shared := maps.Clone(given)
	for _, ours := range pprofParameters {
		shared.Del(ours)
	}
	route := func(name, path, key, value string) Route {
		u, query := *index, maps.Clone(shared)
		if value != "" {
			query.Set(key, value)
		}
		u.Path, u.RawQuery = folder+"/"+path, query.Encode()
		return Route{Name: name, URL: u.String(), Watches: key == "seconds"}
	}
	seconds := strconv.Itoa(secondsIn(given, defaultSeconds))
	return []Route{
		route("CPU profile", "profile", "seconds", seconds),
		route("allocation profile", "allocs", "seconds", seconds),
		route("memory totals", "heap", "debug", "1"),
		route("heap profile", "heap", "gc", given.Get("gc")),
		route("goroutine profile", "goroutine", "", ""),
	}, route("settings", "presize", "", "").URL
}

func secondsIn(query url.Values, otherwise int) int {
	if seconds, _ := strconv.Atoi(query.Get("seconds")); seconds > 0 {
		return seconds
	}
	return otherwise
}
