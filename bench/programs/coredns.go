package main

import "fmt"

// corednsMain takes the place of CoreDNS's list of plugins, as in any custom build of it. The whole
// list has the clients of several clouds, which take ten times as long to compile and would not run.
const corednsMain = `package main

import (
	"github.com/coredns/coredns/coremain"
	_ "github.com/coredns/coredns/plugin/bind"
	_ "github.com/coredns/coredns/plugin/cache"
	_ "github.com/coredns/coredns/plugin/errors"
	_ "github.com/coredns/coredns/plugin/forward"
	_ "github.com/coredns/coredns/plugin/loadbalance"
	_ "github.com/coredns/coredns/plugin/metrics"
)

func main() { coremain.Run() }
`

// corefile is a caching forwarder, as a cluster has for outside names. All of it is on loopback.
const corefile = `.:{$PORT} {
	bind 127.0.0.1
	errors
	prometheus 127.0.0.1:0
	cache 30
	loadbalance
	forward . %s
}
`

func prepareCoreDNS(s *site) ([]string, error) {
	return []string{"-conf", "Corefile"}, s.write("Corefile", fmt.Sprintf(corefile, s.names.LocalAddr()))
}
