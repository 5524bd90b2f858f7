//go:build !cgo || !unix

package main

// Without C, as when building for another architecture, these are plain calls.

func throughC(f func()) { f() }

func fromCThread(f func()) { f() }
