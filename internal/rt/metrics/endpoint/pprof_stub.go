package endpoint

import "net/http"

// This file lists all that endpoint uses of net/http/pprof. It is left out of the patch.

var serveError func(w http.ResponseWriter, status int, message string)
