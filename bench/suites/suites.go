package main

// A suite is some packages of a module. Read the tests of one before adding it: the namespace
// keeps them off the network, but not from the user's files or from Unix sockets.
type suite struct {
	name            string
	module, version string
	packages        []string // folders in the module
	only, skip      string   // for go test's -run and -skip
	known           []knownDifference
}

func (s suite) String() string { return s.name + "@" + s.version }

var suites = []suite{
	{
		name: "chi", module: "github.com/go-chi/chi/v5", version: "v5.5.0",
		packages: []string{".", "middleware"},
		// Each sleeps for five to ten seconds.
		skip: "TestThrottle(TriggerGatewayTimeout|Maximum|ClientTimeout)",
	},
	{
		name: "mux", module: "github.com/gorilla/mux", version: "v1.8.1",
		packages: []string{"."},
	},
	{
		name: "websocket", module: "github.com/gorilla/websocket", version: "v1.5.3",
		packages: []string{"."},
	},
	{
		name: "grpc", module: "google.golang.org/grpc", version: "v1.85.0",
		packages: []string{"internal/transport", "mem"},
		// Some tests of proxies name outside hosts.
		skip: "Test/.*(Proxy|HTTPConnect|ContextDialer)",
	},
	{
		name: "yamux", module: "github.com/hashicorp/yamux", version: "v0.1.2",
		packages: []string{"."},
		known:    knownInYamux,
	},
	{
		name: "dns", module: "github.com/miekg/dns", version: "v1.1.73",
		packages: []string{"."},
		known:    knownInDNS,
	},
	{
		name: "bbolt", module: "go.etcd.io/bbolt", version: "v1.5.0",
		packages: []string{"."},
	},
	{
		name: "memdb", module: "github.com/hashicorp/go-memdb", version: "v1.3.5",
		packages: []string{"."},
	},
	{
		name: "zap", module: "go.uber.org/zap", version: "v1.28.0",
		packages: []string{".", "zapcore"},
		// The first runs go, and the second writes outside its own folders.
		skip: "TestStacktraceFiltersVendorZap|Example_basicConfiguration",
	},
	{
		name: "zerolog", module: "github.com/rs/zerolog", version: "v1.35.1",
		packages: []string{"."},
	},
	{
		name: "jsoniter", module: "github.com/json-iterator/go", version: "v1.1.12",
		packages: []string{"api_tests", "misc_tests", "value_tests"},
	},
	{
		name: "go-json", module: "github.com/goccy/go-json", version: "v0.12.0",
		packages: []string{"."},
		// The first runs go, and the second takes most of the time.
		skip:  "TestNoReflectMethodLookupByVariableName|TestDecodedFootprintAsEncodingJSON",
		known: knownInGoJSON,
	},
	{
		name: "gjson", module: "github.com/tidwall/gjson", version: "v1.21.0",
		packages: []string{"."},
	},
	{
		name: "lua", module: "github.com/yuin/gopher-lua", version: "v1.1.2",
		packages: []string{"."},
	},
	{
		name: "starlark", module: "go.starlark.net", version: "v0.0.0-20260908191801-89a6a09411d5",
		packages: []string{"starlark", "syntax"},
		skip:     "TestDeps|TestProfile", // They run go.
	},
	{
		name: "ants", module: "github.com/panjf2000/ants/v2", version: "v2.12.1",
		packages: []string{"."},
		// These take most of the time, and sleep through much of it.
		skip: "TestRestCodeCoverage|TestPurge|WithFunc.*WaitToGetWorker|WaitToGetWorkerPreMalloc",
	},
	{
		name: "conc", module: "github.com/sourcegraph/conc", version: "v0.3.0",
		packages: []string{"pool", "stream", "panics"},
	},
	{
		name: "xsync", module: "github.com/puzpuzpuz/xsync/v4", version: "v4.5.0",
		packages: []string{"."},
		// These take most of the time. Other tests of parallel use remain.
		skip: "DeleteMatching_ConcurrentResize|ParallelDeleteMatching|ParallelRangeRelaxed|CounterLenLimit",
	},
	{
		name: "lru", module: "github.com/hashicorp/golang-lru/v2", version: "v2.0.7",
		packages: []string{".", "expirable"},
		known:    knownInLRU,
	},
	{
		name: "ristretto", module: "github.com/dgraph-io/ristretto/v2", version: "v2.4.2",
		packages: []string{"."},
		known:    knownInRistretto,
		// Together these sleep for nearly a minute.
		skip: "TestCacheMaxCost|WithTTL",
	},
	{
		name: "cmp", module: "github.com/google/go-cmp", version: "v0.7.0",
		packages: []string{"cmp"},
		known:    knownInCmp,
	},
	{
		name: "goleak", module: "go.uber.org/goleak", version: "v1.3.0",
		packages: []string{".", "internal/stack"},
	},
}
