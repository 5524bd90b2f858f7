package idle

import "bufio"

// This file lists all that is used of package net/http. It is left out of the patch.

type conn struct {
	bufr *bufio.Reader
	bufw *bufio.Writer
}
