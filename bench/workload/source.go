package main

import (
	"bytes"
	"go/format"
	"strings"
)

func formatSource(n int) error {
	const function = "\n// f sums.\nfunc f(xs []int,m map[string]int)(sum int){\nfor i,x:=range xs{\nif x>0{sum+=x*m[\"k\"]+i} // kept\n}\nreturn\n}\n"
	source := []byte("package p\n" + strings.Repeat(function, 200))
	for range n {
		formatted, err := format.Source(source)
		if err != nil {
			return err
		}
		if err := expect(bytes.Count(formatted, []byte("i, x := range")), 200); err != nil {
			return err
		}
	}
	return nil
}
