// Package background lets features work while the program is quiet, and ask for an early collection.
//
// Its words:
//
//	helper  Go's goroutine for timed collections, which does presize's background work too.
//	early   Said of a timed collection that comes before Go's own two minutes are up.
package background
