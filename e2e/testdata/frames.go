// Frames of each size for which the compiler has a different prologue.
package main

//go:noinline
func leaf(b []byte) byte { return b[0] }

//go:noinline
func none() {}

//go:noinline
func small() { leaf(make([]byte, 40)) }

//go:noinline
func medium() { defer none(); leaf(make([]byte, 1000)) }

//go:noinline
func large() { leaf(make([]byte, 60000)) }

func main() { small(); medium(); large() }
