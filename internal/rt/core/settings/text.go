package settings

// cutLoosely returns the first word of s, and the value that an equals sign gives it.
// It takes any of the usual separators, and quotes, for the end of a word.
func cutLoosely(s string) (name, value, rest string) {
	name, rest = cutWord(s)
	if after := trim(rest); after != "" && after[0] == '=' {
		value, rest = cutWord(trim(after[1:]))
	}
	if len(rest) == len(s) {
		rest = s[1:] // a separator
	}
	return name, value, rest
}

func cutWord(s string) (word, rest string) {
	for i := range len(s) {
		switch c := s[i]; {
		case isSpace(c), c == ',', c == ';', c == '=', c == '"', c == '\'':
			return s[:i], s[i:]
		}
	}
	return s, ""
}

func trim(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func hasControl(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == 0x7f {
			return true
		}
	}
	return false
}

// lower changes only the letters of ASCII.
func lower(s string) string {
	text := []byte(s)
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] = c + 'a' - 'A'
		}
	}
	return string(text)
}

// quote makes the user's text safe to show on one line of a terminal or a log.
func quote(s string) string {
	const (
		longest = 64 // enough to tell which item is meant
		digits  = "0123456789abcdef"
	)
	quoted := []byte{'"'}
	for i := range min(len(s), longest) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' {
			quoted = append(quoted, '\\', 'x', digits[c>>4], digits[c&15])
		} else {
			quoted = append(quoted, c)
		}
	}
	if len(s) > longest {
		quoted = append(quoted, "..."...)
	}
	return string(append(quoted, '"'))
}
