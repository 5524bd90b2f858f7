//go:build !linux

package core

// readSystemFile returns nothing, since only Linux has its limits in files.
func readSystemFile(string) string { return "" }
