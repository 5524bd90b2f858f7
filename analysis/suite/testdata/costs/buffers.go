package costs

import (
	"bytes"
	"encoding/json"
	"io"
)

func checksum(b []byte) (sum byte) {
	for _, c := range b {
		sum += c
	}
	return sum
}

func eachPass(r io.Reader, w io.Writer, all []point, n int) {
	for _, p := range all {
		block := make([]byte, 4096) // want `block is allocated on each pass`
		k, _ := r.Read(block)
		w.Write(block[:k])

		var text bytes.Buffer // want `text is allocated on each pass`
		json.NewEncoder(&text).Encode(p)
		w.Write(text.Bytes())

		scratch := make([]byte, n) // want `scratch is allocated`
		checksum(scratch)
	}
}

func outlives(r io.Reader, out chan []byte, keep func([]byte), n int) (all [][]byte, last []byte) {
	for range n {
		onStack := make([]byte, 4096)
		checksum(onStack)

		kept, sent, given, captured := make([]byte, n), make([]byte, n), make([]byte, n), make([]byte, n)
		all = append(all, kept[1:])
		out <- sent
		keep(given)
		go func() { r.Read(captured) }()

		text := new(bytes.Buffer)
		last = text.Bytes()
		if n == 1 {
			once := make([]byte, n)
			r.Read(once)
			return nil, nil
		}
	}
	return all, last
}
