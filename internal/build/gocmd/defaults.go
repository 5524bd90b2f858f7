package gocmd

import "fmt"

// DefaultValue returns the value that GOFLAGS gives a flag, or nothing.
func DefaultValue(goflags, name string) (string, error) {
	words, err := split(goflags)
	if err != nil {
		return "", fmt.Errorf("GOFLAGS: %w", err)
	}
	flag, _ := last(scanFlags("", words), name)
	return flag.value, nil
}
