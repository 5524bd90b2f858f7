package bugs

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/xml"
	"io"
	"net"
	"sync"
)

type archive struct {
	lines   [][]byte
	current []byte
	scanner *bufio.Scanner
}

func (a *archive) keep(line []byte) { a.lines = append(a.lines, line) }

func (a *archive) flush() { a.lines = a.lines[:0] }

func pumped(r io.Reader, out chan<- []byte, quit chan bool) {
	for s := bufio.NewScanner(r); s.Scan(); {
		select {
		case out <- s.Bytes(): // want `a view from s.Bytes is sent on a channel`
		case <-quit:
			return
		}
	}
}

func listed(s *bufio.Scanner) (all []reply) {
	for s.Scan() {
		line := bytes.TrimSpace(s.Bytes())
		all = append(all, reply{body: line}) // want `is kept in all`
	}
	return all
}

func indexed(s *bufio.Scanner, byKey map[string][]byte) {
	for s.Scan() {
		fields := bytes.Fields(s.Bytes())
		byKey[string(fields[0])] = fields[1] // want `is kept in byKey`
	}
}

func numbered(s *bufio.Scanner) [][]byte {
	lines := make([][]byte, 10)
	for i := 0; s.Scan(); i++ {
		lines[i] = s.Bytes() // want `is kept in lines`
	}
	return lines
}

func (a *archive) step() {
	if a.scanner.Scan() {
		a.lines = append(a.lines, a.scanner.Bytes()) // want `is kept in a.lines`
	}
}

func compared(s *bufio.Scanner) (repeats int) {
	var previous []byte
	for s.Scan() {
		if bytes.Equal(previous, s.Bytes()) { // want `is used through previous after the buffer is overwritten`
			repeats++
		}
		previous = s.Bytes()
	}
	return repeats
}

func twoLines(r *bufio.Reader) (string, string) {
	name, _, _ := r.ReadLine()
	value, _ := r.ReadSlice('\n')
	return string(name), string(value) // want `a view from r.ReadLine is used through name`
}

func headerAndBody(r *bufio.Reader, body []byte) *reply {
	var header reply
	header.body, _ = r.ReadSlice('\n')
	io.ReadFull(r, body)
	return &header // want `is used through header.body`
}

func peekedTwice(r *bufio.Reader) byte {
	first, _ := r.Peek(1)
	r.Peek(100)
	return first[0] // want `a view from r.Peek is used through first`
}

func trimmedLine(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	return bytes.TrimSpace(line), err
}

func throughAWrapper(r *bufio.Reader, handle func([]byte)) {
	for {
		line, err := trimmedLine(r)
		if err != nil {
			return
		}
		go handle(line) // want `a view from trimmedLine is given to a goroutine`
	}
}

func rawRows(rows *sql.Rows) (all [][]byte) {
	for rows.Next() {
		var raw sql.RawBytes
		rows.Scan(&raw)
		all = append(all, raw) // want `a view from rows.Scan is kept in all`
	}
	return all
}

func rawColumns(rows *sql.Rows, names []string, values []sql.RawBytes, targets []any) (all []map[string][]byte) {
	for rows.Next() {
		rows.Scan(targets...)
		row := map[string][]byte{}
		for i, value := range values {
			if value != nil {
				row[names[i]] = value
			}
		}
		all = append(all, row) // want `is kept in all`
	}
	return all
}

func texts(d *xml.Decoder) (kept, copies []xml.CharData) {
	for {
		token, err := d.Token()
		if err != nil {
			return kept, copies
		}
		switch text := token.(type) {
		case xml.CharData:
			kept = append(kept, text) // want `a view from d.Token is kept in kept`
			copies = append(copies, text.Copy())
		}
	}
}

func records(in io.Reader) (all [][]string, names []string) {
	r := csv.NewReader(in)
	r.ReuseRecord = true
	for record, err := r.Read(); err == nil; record, err = r.Read() {
		all = append(all, record) // want `a view from r.Read is kept in all`
		names = append(names, record[0])
	}
	return all, names
}

func datagrams(conn net.PacketConn, handle func([]byte)) {
	var buffer [1500]byte
	for {
		n, _, _ := conn.ReadFrom(buffer[:])
		go handle(buffer[:n]) // want `a view of buffer is given to a goroutine`
	}
}

func rendered(names chan string) (pages [][]byte) {
	var page bytes.Buffer
	for name := range names {
		page.Reset()
		page.WriteString(name)
		pages = append(pages, page.Bytes()) // want `a view from page.Bytes is kept in pages`
	}
	return pages
}

func allWords(s *bufio.Scanner) (words [][]byte) {
	for s.Scan() {
		words = append(words, bytes.Fields(s.Bytes())...) // want `is kept in words`
	}
	return words
}

func (a *archive) readHeader(r *bufio.Reader) error {
	a.current, _ = r.ReadSlice('\n')
	_, err := r.ReadSlice('\n')
	return err // want `is used through a.current`
}

// The rest are near misses.

func copiedFirst(s *bufio.Scanner, out chan<- []byte) (texts []string, joined []byte, lines [][]byte) {
	for s.Scan() {
		line := s.Bytes()
		texts = append(texts, string(line))
		joined = append(joined, line...)
		out <- append([]byte(nil), line...)
		line = bytes.Clone(line)
		lines = append(lines, line)
	}
	return texts, joined, lines
}

func acknowledged(s *bufio.Scanner, out chan<- []byte, done chan bool, handle func([]byte)) {
	for s.Scan() {
		out <- s.Bytes()
		<-done
		var wg sync.WaitGroup
		line := s.Bytes()
		wg.Go(func() { handle(line) })
		wg.Wait()
	}
}

func droppedInTime(s *bufio.Scanner, a *archive, handle func([][]byte)) {
	var words [][]byte
	row := make([][]byte, 3)
	for s.Scan() {
		words = words[:0]
		for i, word := range bytes.Fields(s.Bytes()) {
			words = append(words, word)
			row[i] = word
		}
		handle(words)
		handle(row)
		a.current = s.Bytes()
		a.keep(s.Bytes())
		a.flush()
	}
}

func copiedIfLong(r *bufio.Reader) []byte {
	line, more, _ := r.ReadLine()
	if more {
		line = bytes.Clone(line)
	}
	for more {
		var rest []byte
		rest, more, _ = r.ReadLine()
		line = append(line, rest...)
	}
	return line
}

func peekedAndSkipped(r *bufio.Reader) byte {
	header, _ := r.Peek(4)
	r.Discard(4)
	return header[0]
}

func firstLines(files chan io.Reader) (all [][]byte) {
	for file := range files {
		s := bufio.NewScanner(file)
		s.Scan()
		all = append(all, s.Bytes())
	}
	return all
}

func newBufferEachTime(r io.Reader, out chan<- []byte) {
	buffer := make([]byte, 100)
	for {
		n, _ := r.Read(buffer)
		out <- buffer[:n]
		buffer = make([]byte, 100)
	}
}

func listedAndThenFilled(r io.Reader, chunks [][]byte) {
	var chunk []byte
	for i := range chunks {
		chunk = make([]byte, 100)
		chunks[i] = chunk
		io.ReadFull(r, chunk)
	}
}

func freshRecords(r *csv.Reader) (all [][]string) {
	for record, err := r.Read(); err == nil; record, err = r.Read() {
		all = append(all, record)
	}
	return all
}

func copiedInPlace(s *bufio.Scanner, replies chan<- reply, rows chan<- [][]byte) {
	for s.Scan() {
		r := reply{body: s.Bytes()}
		r.body = bytes.Clone(r.body)
		replies <- r
		row := bytes.Fields(s.Bytes())
		for i := range row {
			row[i] = bytes.Clone(row[i])
		}
		rows <- row
	}
}

func searched(s *bufio.Scanner) (line []byte) {
	for found := false; !found && s.Scan(); {
		line = s.Bytes()
		found = len(line) > 0
	}
	return line
}

func restDrained(r *bufio.Reader) []byte {
	line, _ := r.ReadSlice('\n')
	io.ReadFull(r, make([]byte, r.Buffered()))
	return line
}
