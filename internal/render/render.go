// Package render has what every command draws its result with: text that fits a terminal, JSON, and
// the frame of an HTML file. It knows none of the results.
package render

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// JSON writes any result whole.
func JSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// Plain makes text safe for a terminal, and for one line of it.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
