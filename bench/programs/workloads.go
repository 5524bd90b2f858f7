package main

import "github.com/presize-dev/presize/bench/programs/load"

// A program stays whatever it shows.
var (
	caddy   = source{name: "caddy", module: "github.com/caddyserver/caddy/v2", version: "v2.11.9", pkg: "cmd/caddy"}
	nats    = source{name: "nats-server", module: "github.com/nats-io/nats-server/v2", version: "v2.14.10"}
	esbuild = source{name: "esbuild", module: "github.com/evanw/esbuild", version: "v0.28.2", pkg: "cmd/esbuild"}
	gojq    = source{name: "gojq", module: "github.com/itchyny/gojq", version: "v0.12.20", pkg: "cmd/gojq"}
	gofumpt = source{name: "gofumpt", module: "mvdan.cc/gofumpt", version: "v0.12.0"}
	coredns = source{
		name: "coredns", module: "github.com/coredns/coredns", version: "v1.15.0", pkg: "custom", main: corednsMain,
	}

	tsdb = source{
		name: "tsdb", module: "github.com/prometheus/prometheus", version: "v0.316.0", pkg: "custom", main: tsdbMain,
	}

	compiler = source{name: "compile", pkg: "cmd/compile", isGosOwn: true}

	memdb     = source{name: "memdb", pkg: "programs/memdb"}
	rpc       = source{name: "rpc", pkg: "programs/rpc"}
	service   = source{name: "service", pkg: "programs/service"}
	typecheck = source{name: "typecheck", pkg: "programs/typecheck"}
)

// A workload takes stock Go between one and three seconds of CPU time, unless it is large.
type workload struct {
	name, title string
	source      source
	isLarge     bool // it has over 200 MiB live, and such workloads have tables of their own

	// prepare writes the program's inputs, and returns its arguments. In those, {port}
	// stands for a free port, which differs between runs.
	prepare func(*site) ([]string, error)

	// load is nil for a command, which does its work and ends.
	load func(port int) error
}

var workloads = []workload{
	{
		name: "caddy", title: "Caddy, keep-alive", source: caddy, prepare: prepareCaddy,
		load: func(port int) error { return load.Pages(port, 8000, load.KeepAlive) },
	},
	{
		name: "caddyclose", title: "Caddy, a connection for each request", source: caddy, prepare: prepareCaddy,
		load: func(port int) error { return load.Pages(port, 6000, load.CloseEach) },
	},
	{
		name: "service", title: "A JSON service and its proxy", source: service,
		prepare: arguments("-port", "{port}"),
		load:    func(port int) error { return load.Orders(port, 5000) },
	},
	{
		name: "nats", title: "nats-server, publish and subscribe", source: nats,
		prepare: arguments("--addr", "127.0.0.1", "--port", "{port}"),
		load:    func(port int) error { return load.Messages(port, 9600) },
	},
	{name: "types", title: "go/types, checking net/http", source: typecheck, prepare: arguments("net/http")},
	{name: "esbuild", title: "esbuild, bundling TypeScript", source: esbuild, prepare: prepareEsbuild},
	{name: "gojq", title: "gojq, filtering a log", source: gojq, prepare: prepareGojq},
	{name: "gofumpt", title: "gofumpt, formatting Go's net packages", source: gofumpt, prepare: prepareGofumpt},
	{
		name: "coredns", title: "CoreDNS, a caching forwarder", source: coredns, prepare: prepareCoreDNS,
		load: func(port int) error { return load.Queries(port, 50000) },
	},
	{
		name: "grpc", title: "A grpc-go service, with interceptors", source: rpc,
		prepare: arguments("-port", "{port}"),
		load:    func(port int) error { return load.Calls(port, 25000) },
	},
	{name: "tsdb", title: "Prometheus's tsdb, 300,000 series", source: tsdb, isLarge: true, prepare: arguments()},
	{name: "slurp", title: "gojq, querying a log in memory", source: gojq, isLarge: true, prepare: prepareSlurp},
	{
		name: "compile", title: "Go's compiler, on package ssa", source: compiler, isLarge: true,
		prepare: prepareCompiler,
	},
	{name: "memdb", title: "go-memdb, a catalogue of services", source: memdb, isLarge: true, prepare: arguments()},
}

// arguments prepares a program that has no inputs.
func arguments(args ...string) func(*site) ([]string, error) {
	return func(*site) ([]string, error) { return args, nil }
}
