// Package survey finds sleepers with no help from a collection, and gives the system what they
// leave. It has no policy of its own for them: packing and buffers say what to do with each.
//
// Its words:
//
//	pending  Said of a goroutine that has begun a wait which no survey has dealt with.
//	survey   One visit to every pending goroutine, by the helper.
//
// Goroutines mark themselves as pending when they park. Once there are enough, sysmon has the
// helper make a survey a second later, or sooner while surveys pack many. That leaves pending only those
// that have yet to wait for long enough. So a wait costs a few visits however long it lasts, and a
// program in which nothing parks is never woken.
//
// The helper is an ordinary goroutine, and can be preempted between visits. A collection may
// therefore run beside a survey, and the scan bit keeps the two apart.
package survey
