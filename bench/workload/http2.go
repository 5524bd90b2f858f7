package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
)

func http2JSON(n int) error {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var o order
		err := json.NewDecoder(r.Body).Decode(&o)
		if err == nil {
			err = json.NewEncoder(w).Encode(&o)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()

	body, err := json.Marshal(smallOrder)
	if err != nil {
		return err
	}
	client := server.Client()
	post := func() error {
		reply, err := client.Post(server.URL, "application/json", bytes.NewReader(body))
		if err != nil {
			return err
		}
		size, err := io.Copy(io.Discard, reply.Body)
		return errors.Join(err, reply.Body.Close(), expect(reply.ProtoMajor, 2), expect(int(size), len(body)+1))
	}
	// Without a connection to share, every client would dial its own.
	if err := post(); err != nil {
		return err
	}
	return fromClients(n, post)
}
