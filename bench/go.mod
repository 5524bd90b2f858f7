module github.com/presize-dev/presize/bench

go 1.26.0

require (
	github.com/expr-lang/expr v1.18.1
	github.com/google/pprof v0.0.0-20260906184651-6331bc6350fe
	github.com/graph-gophers/graphql-go v1.11.1
	github.com/yuin/goldmark v1.8.8
	google.golang.org/grpc v1.85.0
	gopkg.in/yaml.v3 v3.0.1
)

require (
	github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect
	golang.org/x/perf v0.0.0-20260709024250-82a0b07e230d // indirect
	golang.org/x/sys v0.48.0 // indirect
)

require (
	github.com/presize-dev/presize v0.0.0
	golang.org/x/net v0.60.0
	golang.org/x/text v0.42.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20260817212433-ac3dfec99bb1 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

replace github.com/presize-dev/presize => ../
