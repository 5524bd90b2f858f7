// Pools uses a sync.Pool in the way that its argument names: wrongly, or in a way that only
// looks wrong. Each runs on one goroutine unless it says otherwise.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

var uses = map[string]func(){
	"read": read, "write": write, "twice": twice, "slice": slice, "view": view, "writer": writer,
	"onlyField": onlyField, "emptyField": emptyField, "table": table, "later": later, "wrapped": wrapped,

	"behindInterface": behindInterface, "closedTwice": closedTwice, "decodedLate": decodedLate,
	"deferredLate": deferredLate, "collected": collected, "keptByCallee": keptByCallee,

	"reuse": reuse, "staleFields": staleFields, "readToItsEnd": readToItsEnd, "waited": waited,
	"noBytes": noBytes, "race": race, "reader": reader, "shards": shards,

	"consumed": consumed, "appender": appender, "sorter": sorter, "nested": nested,
	"madeByReflect": madeByReflect, "future": future, "sharedTail": sharedTail,
}

func main() { uses[os.Args[1]]() }

var (
	pool sync.Pool
	sink int
)

type message struct {
	id   int
	next *message
	body []byte
	done sync.WaitGroup
}

func read() {
	m := new(message)
	pool.Put(m)
	sink = m.id
}

func write() {
	m := new(message)
	pool.Put(m)
	m.id = 1
}

func twice() {
	m := new(message)
	pool.Put(m)
	pool.Put(m)
}

func slice() {
	b := make([]byte, 100)
	pool.Put(b)
	sink = int(b[99])
}

func view() {
	b := bytes.NewBufferString(strings.Repeat("x", 100))
	text := b.Bytes()
	pool.Put(b)
	sink = int(text[50])
}

func writer() {
	w := bufio.NewWriter(io.Discard)
	room := w.AvailableBuffer()
	pool.Put(w)
	room[:1][0] = 1
}

func onlyField() {
	b := make([]byte, 100)
	pool.Put(&struct{ B []byte }{b})
	sink = int(b[0])
}

func emptyField() {
	b := make([]byte, 100)
	pool.Put(&message{body: b[:0]})
	sink = int(b[0])
}

func table() {
	m := map[int]int{1: 2}
	pool.Put(m)
	lookUp(m)
}

// Go 1.27's detector leaves the function that reads a map out of its report.
//
//go:noinline
func lookUp(m map[int]int) { sink = m[1] }

// later has its use on another goroutine, after many other Puts and a collection.
func later() {
	m := new(message)
	pool.Put(m)
	for range 1000 {
		pool.Put(new(message))
	}
	runtime.GC()
	var wg sync.WaitGroup
	wg.Go(func() { sink = m.id })
	wg.Wait()
}

func wrapped() {
	m := new(message)
	m.release()
	sink = m.id
}

func (m *message) release() { pool.Put(m) }

// reuse is the ordinary use of a pool, from several goroutines, while memory is freed and used again.
func reuse() {
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 2000 {
				b := buffers.Get().(*bytes.Buffer)
				b.Reset()
				b.Write(make([]byte, 2000))
				buffers.Put(b)
			}
		})
	}
	wg.Wait()
}

// staleFields Puts a message whose fields still point at memory of the caller's.
func staleFields() {
	other, body := new(message), make([]byte, 100)
	pool.Put(&message{next: other, body: body})
	sink = other.id + int(body[0])
}

func readToItsEnd() {
	input := make([]byte, 100)
	pool.Put(&message{body: input[50:50]})
	sink = int(input[60])
}

// waited Puts a message as soon as another goroutine has said that it is done with it.
func waited() {
	for range 1000 {
		m := new(message)
		m.done.Go(func() { m.id++ })
		m.done.Wait()
		pool.Put(m)
	}
}

// noBytes has reflect Put two frames that are empty, and so have the same address.
func noBytes() {
	reset := reflect.ValueOf(new(bytes.Buffer)).MethodByName("Reset").Interface().(func())
	reset()
	reset()
}

// race has nothing to do with pools.
func race() {
	var wg sync.WaitGroup
	wg.Go(func() { sink++ })
	wg.Go(func() { sink++ })
	wg.Wait()
}

// reader Puts readers of an input that is empty, and has room.
func reader() {
	input := make([]byte, 0, 100)
	pool.Put(bytes.NewReader(input))
	pool.Put(&struct{ bytes.Reader }{*bytes.NewReader(input)})
	sink = len(append(input, 1))
}

// shards uses the pool to spread a count over values that all goroutines share.
func shards() {
	var plain [2]atomic.Int64
	padded := new(struct {
		count atomic.Int64
		_     [56]byte
	})
	pool.Put(&plain[1])
	pool.Put(padded)
	sink = int(plain[1].Load() + padded.count.Load())
}

// The rest Put a struct that has only borrowed its array, which poolcheck can't tell. With
// CLEARED set, each has the line that its report asks for.
var cleared = os.Getenv("CLEARED") != ""

type borrower struct{ data []byte }

func (v *borrower) release() {
	if cleared {
		v.data = nil
	}
	pool.Put(v)
}

func consumed() {
	input := make([]byte, 100)
	(&borrower{input[10:]}).release()
	input[50]++
}

func appender() {
	encode := func() []byte {
		v := new(borrower)
		defer v.release()
		v.data = append(v.data, "hello"...)
		return v.data
	}
	encode()[0]++
}

// A spool has "pool" in its name, so its methods count as wrappers of Put.
type spool struct{}

func sorter() { spool{}.sort() }

func (spool) sort() {
	numbers := make([]int, 100)
	v := &struct{ numbers []int }{numbers}
	if cleared {
		v.numbers = nil
	}
	pool.Put(v)
	numbers[3]++
}

func nested() {
	input := make([]byte, 100)
	v := &struct {
		id    int
		inner message
	}{inner: message{body: input[:0]}}
	if cleared {
		v.inner.body = nil
	}
	pool.Put(v)
	input[0]++
}

// madeByReflect has a type whose name the runtime looks up under a lock.
func madeByReflect() {
	input := make([]byte, 100)
	v := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Data", Type: reflect.TypeOf(input)}}))
	if !cleared {
		v.Elem().Field(0).SetBytes(input)
	}
	pool.Put(v.Interface())
	input[0]++
}

// future has only atomic fields, but is no shard of a counter.
func future() {
	v := new(struct {
		waiters atomic.Int32
		result  atomic.Value
	})
	pool.Put(v)
	pool.Put(v)
}

// sharedTail has no pool. Its appends race only if their slice has capacity to spare, which in stock Go it has not.
func sharedTail() {
	for range 50 {
		var shared []*int
		shared = append(shared, &sink)
		shared = append(shared, &sink)
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() { runtime.KeepAlive(append(shared, nil)) })
		}
		wg.Wait()
	}
}

// The rest are the kinds that vet leaves to poolcheck.

var lender interface{ Put(any) } = &pool

func behindInterface() {
	m := new(message)
	lender.Put(m)
	sink = m.id
}

func closedTwice() {
	all := []*message{new(message)}
	for range 2 {
		for _, m := range all {
			pool.Put(m)
		}
	}
}

func decodedLate() {
	b := bytes.NewBufferString("12")
	decoder := json.NewDecoder(b)
	pool.Put(b)
	decoder.Decode(&sink)
}

func deferredLate() {
	m := new(message)
	defer func() { sink = m.id }()
	defer pool.Put(m)
}

func collected() {
	var all [][]byte
	for range 3 {
		b := bytes.NewBufferString(strings.Repeat("x", 100))
		all = append(all, b.Bytes())
		pool.Put(b)
	}
	sink = int(all[0][50])
}

func keptByCallee() {
	b, m := bytes.NewBufferString(strings.Repeat("x", 100)), new(message)
	func(body []byte) { m.body = body }(b.Bytes())
	pool.Put(b)
	sink = int(m.body[50])
}
