package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

// defaultSeconds is how long net/http/pprof profiles for, unless it is told.
const defaultSeconds = 30

func download(address string, progress io.Writer) (io.ReadCloser, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	seconds, err := aim(u)
	if err != nil {
		return nil, err
	}
	if seconds > 0 && isCPUProfile(u) {
		fmt.Fprintf(progress, "presize: profiling %s for %d s\n", u.Host, seconds)
	}

	client := http.Client{Timeout: time.Duration(seconds)*time.Second + time.Minute}
	// Without this header the client would unzip a reply itself, and hide its size as stored.
	reply, err := client.Do(&http.Request{URL: u, Header: http.Header{"Accept-Encoding": {"identity"}}})
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the URL, which the caller adds
	}
	if err := checkReply(reply); err != nil {
		reply.Body.Close()
		return nil, err
	}
	return reply.Body, nil
}

func checkReply(reply *http.Response) error {
	if reply.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(reply.Body, 200))
		line, _, _ := strings.Cut(string(text), "\n")
		return fmt.Errorf("the server says %s: %s", reply.Status, line)
	}
	if reply.ContentLength > SizeLimit {
		return errTooLarge
	}
	return nil
}

func isCPUProfile(u *url.URL) bool { return path.Base(u.Path) == "profile" }

// aim points the growth route at the recording behind it. It returns how many seconds
// the server will watch for before it answers.
func aim(u *url.URL) (seconds int, err error) {
	query := u.Query()
	switch {
	case isCPUProfile(u):
		return secondsIn(query, defaultSeconds), nil
	case path.Base(u.Path) != "growth":
		return secondsIn(query, 0), nil
	case query.Has("seconds"):
		return 0, errors.New("a report covers all growth since the program began: ?seconds is for go tool pprof")
	}
	query.Set("recording", "1")
	u.RawQuery = query.Encode()
	return 0, nil
}
