// Package metrics adds presize's own to runtime/metrics, and serves them at /debug/pprof/presize.
//
// Every binary has all of them, so that one dashboard fits any build. Those of a feature that is
// not built in stay at 0.
//
// Its words:
//
//	sum  A metric of which each P counts its own part, so that counting writes to no shared word.
package metrics
