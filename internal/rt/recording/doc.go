// Package recording reads recordings, and turns them into pprof profiles.
//
// Its words, beside those of package layout:
//
//	frame     One call in a call stack.
//	rules     Lists of the code that only acts for its caller, and so is not to blame.
//	launcher  A function that starts a goroutine for its caller, such as errgroup's Go.
//	site      The call that starts an origin's goroutines, once launchers are left out.
//	scrape    The answering of a request for /debug/pprof/growth.
//
// The files that source.go names are compiled into net/http/pprof as well, so they may import
// only what that package does. There, Go's own package profile stands in for pprof's. They
// trust what they read, since a program reads only its own recording. The other files are for
// the tools, which are given files of any version and byte order, and check them first.
package recording
