package fetch

import (
	"cmp"
	"crypto/tls"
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

// recordingParameter asks the growth route for the recording behind it.
const recordingParameter = "recording"

func download(address string, progress io.Writer) (io.ReadCloser, error) {
	u, err := url.Parse(address)
	if err != nil {
		// That error would quote the URL.
		return nil, errors.New("it is not a valid URL: a password may need its signs escaped, as %2F for a slash")
	}
	seconds, err := aim(u)
	if err != nil {
		return nil, err
	}
	if Name(address) == unnamed {
		return nil, errors.New("it has an @ after its host: a password may need its signs escaped, as %2F for a slash")
	}
	if seconds > 0 && isCPUProfile(u) {
		fmt.Fprintf(progress, "presize: profiling %s for %d s\n", u.Host, seconds)
	}

	client := http.Client{Timeout: time.Duration(seconds)*time.Second + time.Minute}
	if u.Scheme == "https+insecure" { // as go tool pprof spells it
		u.Scheme = "https"
		client.Transport = &http.Transport{
			Proxy:           http.ProxyFromEnvironment,
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		}
	}
	// Without this header the client would unzip a reply itself, and hide its size as stored.
	reply, err := client.Do(&http.Request{URL: u, Header: http.Header{"Accept-Encoding": {"identity"}}})
	if err != nil {
		// The URL is left out, since the caller adds its name.
		return nil, withoutSecrets(cmp.Or(errors.Unwrap(err), err), u)
	}
	if err := checkReply(reply, u); err != nil {
		reply.Body.Close()
		return nil, err
	}
	return reply.Body, nil
}

func checkReply(reply *http.Response, asked *url.URL) error {
	if reply.StatusCode != http.StatusOK {
		// The line is shortened only after that, so that no part of a secret is left.
		text, _ := io.ReadAll(io.LimitReader(reply.Body, 1<<20))
		line, _, _ := strings.Cut(string(text), "\n")
		said := withoutSecrets(fmt.Errorf("%s: %s", reply.Status, line), asked)
		return fmt.Errorf("the server says %.200s", said.Error())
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
	query.Set(recordingParameter, "1")
	u.RawQuery = query.Encode()
	return 0, nil
}
