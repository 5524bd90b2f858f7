package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
)

var (
	hint    = flag.Bool("hint", false, "for slices, rows, maps and bytes: give the size by hand")
	rowKind = flag.String("row", "48", "for rows: their size in bytes, and \",pointer\" if they have one")
	sizes   = flag.String("sizes", "usual",
		"for slices and maps: usual, tenfold, uniform, lognormal, bimodal, rare or fall")
)

// sizeOf draws the size of the ith of n containers.
func sizeOf(random *rand.Rand, usual, i, n int) int {
	const tiny = 12
	switch *sizes {
	case "tenfold":
		return 10 * usual
	case "uniform":
		return 1 + random.IntN(2*usual)
	case "lognormal":
		return 1 + int(float64(usual)/2*math.Exp(random.NormFloat64()))
	case "bimodal":
		return []int{tiny, 2 * usual}[random.IntN(2)]
	case "rare":
		if random.IntN(100) != 0 {
			return tiny
		}
	case "fall":
		if i >= n/1000 {
			return tiny
		}
	}
	return usual
}

type point struct{ x, y, z int64 }

// The last of each is kept, so that it is on the heap.
var (
	keptPoints []point
	keptMap    map[int]int
	keptBytes  []byte
)

func appendStructs(n int) error {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range n {
		length := sizeOf(random, 2250+random.IntN(1501), i, n)
		var points []point
		if *hint {
			points = make([]point, 0, length)
		}
		for j := range int64(length) {
			points = append(points, point{j, j, j})
		}
		keptPoints = points
		if err := expect(points[length-1].z, int64(length-1)); err != nil {
			return err
		}
	}
	return nil
}

// Rows have some words, and then an ID or a pointer.
type (
	row[More comparable] struct {
		More More
		ID   int64
	}
	pointerRow[More comparable] struct {
		More More
		Next *int64
	}
)

var rowWorkloads = map[string]func(n int) error{
	"8":          appendRows(row[[0]int64]{ID: 1}),
	"8,pointer":  appendRows(pointerRow[[0]int64]{Next: new(int64)}),
	"24,pointer": appendRows(pointerRow[[2]int64]{Next: new(int64)}),
	"48":         appendRows(row[[5]int64]{ID: 1}),
	"48,pointer": appendRows(pointerRow[[5]int64]{Next: new(int64)}),
	"64":         appendRows(row[[7]int64]{ID: 1}),
	"64,pointer": appendRows(pointerRow[[7]int64]{Next: new(int64)}),
}

// appendRows returns work that makes short-lived slices of 3,000 to 5,000 rows.
func appendRows[Row comparable](each Row) func(n int) error {
	var kept []Row
	return func(n int) error {
		random := rand.New(rand.NewPCG(1, 0))
		for range n {
			length := 3000 + random.IntN(2001)
			var rows []Row
			if *hint {
				rows = make([]Row, 0, length)
			}
			for range length {
				rows = append(rows, each)
			}
			kept = rows
		}
		return expect(kept[len(kept)-1], each)
	}
}

func appendRowsOfKind(n int) error {
	work, ok := rowWorkloads[*rowKind]
	if !ok {
		return fmt.Errorf("no rows of kind %q", *rowKind)
	}
	return work(n)
}

func fillMaps(n int) error {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range n {
		entries, capacity := sizeOf(random, 500+random.IntN(201), i, n), 0
		if *hint {
			capacity = entries
		}
		keptMap = make(map[int]int, capacity)
		for j := range entries {
			keptMap[j] = j
		}
		if err := expect(len(keptMap), entries); err != nil {
			return err
		}
	}
	return nil
}

func appendBytes(n int) error {
	for range n {
		var text []byte
		if *hint {
			text = make([]byte, 0, 1024)
		}
		for j := range 1024 {
			text = append(text, byte(j))
		}
		keptBytes = text
	}
	return expect(len(keptBytes), 1024)
}

// tinyContainers has sizes that vary too much to be worth a skip.
func tinyContainers(n int) error {
	random := rand.New(rand.NewPCG(1, 0))
	for range n {
		length := 1 + random.IntN(12)
		keptPoints, keptMap = nil, map[int]int{}
		for j := range length {
			keptPoints = append(keptPoints, point{x: int64(j)})
			keptMap[j] = j
		}
		if err := expect(len(keptPoints)+len(keptMap), 2*length); err != nil {
			return err
		}
	}
	return nil
}
