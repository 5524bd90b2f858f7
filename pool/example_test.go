package pool_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/presize-dev/presize/pool"
)

func ExampleObjects() {
	type parser struct{ words []string }
	parsers := pool.Objects[parser]{
		Reset: func(p *parser) { clear(p.words); p.words = p.words[:0] },
		Keep:  func(p *parser) bool { return cap(p.words) <= 1000 },
	}

	p := parsers.Get()
	defer parsers.Put(p)
	p.words = append(p.words, "one", "two")
	fmt.Println(len(p.words))
	// Output: 2
}

func ExampleSlices() {
	var frames pool.Slices
	conn, size := strings.NewReader("hello, world"), 5

	frame, loan := frames.Get(size)
	defer frames.Put(loan)
	frame = frame[:size]
	if _, err := io.ReadFull(conn, frame); err != nil {
		log.Print(err)
		return
	}
	fmt.Printf("%s\n", frame)
	// Output: hello
}

func ExampleBuffers() {
	var replies pool.Buffers

	reply := replies.Get()
	defer replies.Put(reply)
	if err := json.NewEncoder(reply).Encode(map[string]int{"id": 7}); err != nil {
		log.Print(err)
		return
	}
	if _, err := reply.WriteTo(os.Stdout); err != nil {
		log.Print(err)
	}
	// Output: {"id":7}
}
