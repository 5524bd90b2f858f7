//go:build pooldebug

package misuse

// Checking is whether the build tag pooldebug is set.
const Checking = true
