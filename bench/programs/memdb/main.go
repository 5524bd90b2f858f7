// Memdb keeps a catalogue of services in HashiCorp's go-memdb, as Consul and Nomad keep their state.
// With -port it answers requests for them on 127.0.0.1. Otherwise it makes a fixed number itself.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"time"
)

var (
	port      = flag.Int("port", 0, "serve on this `port` of 127.0.0.1")
	instances = flag.Int("instances", 160_000, "how many instances the catalogue has")
	requests  = flag.Int("requests", 400_000, "how many requests to make, without -port")
)

func main() {
	flag.Parse()
	c, err := newCatalogue(*instances)
	if err != nil {
		log.Fatal(err)
	}
	if *port != 0 {
		server := http.Server{
			Addr: fmt.Sprint("127.0.0.1:", *port), Handler: handler(c), ReadHeaderTimeout: time.Minute,
		}
		log.Fatal(server.ListenAndServe())
	}
	var beats int
	for number := range *requests {
		peers, err := c.answer(number)
		if err != nil {
			log.Fatal(err)
		}
		beats += peers[0].Beats
	}
	fmt.Println(beats)
}

func handler(c catalogue) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /peers/{number}", func(w http.ResponseWriter, r *http.Request) {
		number, err := strconv.Atoi(r.PathValue("number"))
		if err != nil || number < 0 {
			http.Error(w, "that is not the number of a request", http.StatusBadRequest)
			return
		}
		peers, err := c.answer(number)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(peers) // the client has gone
	})
	return mux
}
