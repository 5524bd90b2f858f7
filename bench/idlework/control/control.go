// Package control is how the benchmark drives the programs in idlework.
//
// A program sets its work up, and prints one line to say so. It then answers each line of its
// input with one line, and ends when its input does, so it can't outlive the benchmark. In
// between it is left alone: none of the programs forces a collection or gives memory back.
//
// There are three programs because a library's code and tables count as resident memory, and
// would hide what is left of a small process.
package control

import (
	"bufio"
	"fmt"
	"os"
	"runtime/metrics"
)

// An Answer does what a line of input asks for, and returns the figure to print.
type Answer func() (float64, error)

// Attend says that the work is set up, and then answers until the input ends.
// A program that is not a server has the port 0.
func Attend(port int, answer Answer) error {
	fmt.Println(port)
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		figure, err := answer()
		if err != nil {
			return err
		}
		fmt.Println(figure)
	}
	return input.Err()
}

// HeapBytes answers with what runtime.MemStats calls HeapInuse, without stopping the world.
func HeapBytes() (float64, error) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
	}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() + samples[1].Value.Uint64()), nil
}
