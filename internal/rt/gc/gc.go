// Package gc is what a feature imports for the runtime's internal/runtime/gc, which it can't
// import where it stands. The patch swaps the import.
package gc

// SizeClassToSize has the size of the objects of each class.
var SizeClassToSize [68]uint16
