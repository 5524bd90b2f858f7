package gocmd

import (
	"fmt"
	"strings"
)

const spaces = " \t\r\n"

// split breaks a list into words as go does for GOFLAGS and -toolexec: at
// spaces, but for a word that starts with a quote. There are no escapes.
func split(list string) (words []string, err error) {
	for {
		list = strings.TrimLeft(list, spaces)
		if list == "" {
			return words, nil
		}
		var word string
		if quote := list[:1]; quote == `"` || quote == "'" {
			var closed bool
			word, list, closed = strings.Cut(list[1:], quote)
			if !closed {
				return nil, fmt.Errorf("a %s is not closed", quote)
			}
		} else {
			end := strings.IndexAny(list+" ", spaces)
			word, list = list[:end], list[end:]
		}
		words = append(words, word)
	}
}

// join is the inverse of split.
func join(words []string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case word != "" && !strings.ContainsAny(word, spaces) && word[0] != '"' && word[0] != '\'':
			quoted[i] = word
		case !strings.Contains(word, "'"):
			quoted[i] = "'" + word + "'"
		case !strings.Contains(word, `"`):
			quoted[i] = `"` + word + `"`
		default:
			return "", fmt.Errorf("go can't be given %q, which has both kinds of quote", word)
		}
	}
	return strings.Join(quoted, " "), nil
}
