package route

import (
	"net/http"
	"time"
)

// This file lists all that route uses of net/http/pprof. It is left out of the patch.

var (
	configureWriteDeadline func(w http.ResponseWriter, r *http.Request, seconds float64)
	sleep                  func(*http.Request, time.Duration) // or until the client has gone
	serveError             func(w http.ResponseWriter, status int, message string)
)
