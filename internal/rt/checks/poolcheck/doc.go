// Package poolcheck has the race detector report any use of a value after its Put into
// a sync.Pool. It is added to the runtime of a race build, and of no other.
//
// Its words:
//
//	detector  The race detector.
//	hear      To be ordered after another goroutine's work, as far as the detector knows.
//	retire    To take a value at its Put, and never hand it out again.
//	ghost     A goroutine that exists only for the detector. It hears of all that came
//	          before each Put, and then writes the value. Nothing ever hears from it, so
//	          every later use races with that write, even in a program of one goroutine.
//	owned     The memory that a Put gives up: the value, and some of the arrays in it.
//	guess     An array that is taken to be owned because of how its field looks. The struct
//	          may only have borrowed it, so a report of it says what to do in that case.
//	exempt    A Put that the user has asked to leave alone.
//	wrapper   A function that only passes a value on to Put, for its caller.
//	putter    The function on whose behalf a Put is made: its first caller that does more
//	          than give a value back.
//	notice    The text that explains a report, and is printed just before it.
//
// No byte of the program's memory changes. The ghost's writes are only the detector's notes.
package poolcheck
