package fetch

import (
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
)

// A URL may have a secret in its user's name, its password, or any parameter but these.
var pprofParameters = []string{"seconds", "gc", "debug"}

const hidden, unnamed = "xxxxx", "the URL"

// Name returns what to call an input in a message. For a URL, that has none of its secrets.
func Name(input string) string {
	if _, err := os.Stat(input); err == nil {
		return input
	}
	address, isURL := asURL(input)
	u, err := url.Parse(address)
	switch {
	case !strings.ContainsAny(input, "@?#") || !strings.Contains(input, ":"):
		return input
	case !isURL || err != nil || strings.Contains(u.Path+u.Fragment, "@") || isUserInQuery(u):
		// A password with a slash or the like in it may have been taken for any other part.
		return unnamed
	}
	query := u.Query()
	for key, values := range query {
		// A parameter with no value may itself be a token.
		if !slices.Contains(pprofParameters, key) {
			query.Del(key)
			if values[0] != "" {
				query.Set(key, hidden)
			}
		}
	}
	u.User, u.RawQuery, u.Fragment = nil, query.Encode(), ""
	if address != input {
		return strings.TrimPrefix(u.String(), "http://")
	}
	return u.String()
}

func isUserInQuery(u *url.URL) bool { return u.Path == "" && strings.Contains(u.RawQuery, "@") }

// withoutSecrets returns an error that has none of a URL's, since a server may repeat them in its answer.
func withoutSecrets(err error, u *url.URL) error {
	password, _ := u.User.Password()
	secrets := []string{u.User.Username(), password}
	for key, values := range u.Query() {
		switch {
		case slices.Contains(pprofParameters, key) || key == recordingParameter:
		case values[0] == "":
			secrets = append(secrets, key)
		default:
			secrets = append(secrets, values...)
		}
	}
	// One secret may be a part of another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	text := err.Error()
	for _, secret := range secrets {
		const shortest = 3 // anything shorter is in most sentences by chance
		if len(secret) >= shortest {
			text = strings.NewReplacer(secret, hidden, url.QueryEscape(secret), hidden).Replace(text)
		}
	}
	return errors.New(text)
}
