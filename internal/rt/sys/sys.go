// Package sys is what a feature imports for the runtime's internal/runtime/sys, which it can't
// import where it stands. The patch swaps the import.
package sys

// Prefetch asks the processor to load an address into its cache. Any address is safe.
func Prefetch(uintptr) {}
