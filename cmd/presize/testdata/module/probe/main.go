package main

import "example.test/m/probe/sized"

var label string

func main() { println(sized.Verdict() + label) }
