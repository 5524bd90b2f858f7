package bugs

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"

	"example.test/fixtures/wrap"
)

func inBufio() io.Reader {
	b := wrap.Get()
	defer wrap.Put(b)
	return bufio.NewReader(b) // want `bufio.NewReader\(b\) is returned`
}

func inRequest(ctx context.Context) (*http.Request, error) {
	b := wrap.Get()
	defer wrap.Put(b)
	return http.NewRequestWithContext(ctx, "POST", "/", b) // want `is returned`
}

type upload struct {
	to   io.Writer
	from io.Reader
}

func throughAccessors() (body, name []byte) {
	m := wrap.AcquireMessage()
	body = m.Body()
	name = m.Header().Name()
	wrap.ReleaseMessage(m)
	println(name[0]) // want `name, a view of a pooled value, is used`
	return body, nil // want `body, a view`
}

func asSecondResult() []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	_, value, _ := bytes.Cut(b.Bytes(), []byte("="))
	return value // want `value is returned`
}

// The rest are near misses.

func mix(result, scratch []byte) []byte {
	for range 2 {
		copy(scratch, result[1:])
		result, scratch = scratch, result
	}
	return result
}

func swappedBack(result []byte) []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	return mix(result, b.Bytes())
}

func closedInTime() {
	b := wrap.Get()
	z := gzip.NewWriter(b)
	defer z.Close()
	z.Close()
	wrap.Put(b)
}

func takenOrCopied() (name, body []byte) {
	m := wrap.AcquireMessage()
	defer wrap.ReleaseMessage(m)
	return m.Header().CopyOfName(), m.SwapBody(nil)
}

func consumed(client *http.Client) ([]byte, *http.Response) {
	b := wrap.Get()
	defer wrap.Put(b)
	all, _ := io.ReadAll(bufio.NewReader(b))
	response, _ := client.Post("/", "text/plain", b)
	return all, response
}

func parse(from io.Reader) *upload {
	u := &upload{from: from}
	io.Copy(io.Discard, u.from)
	return u
}

func parsed() *upload {
	b := wrap.Get()
	defer wrap.Put(b)
	return parse(b)
}

func wrapperReused(other io.Reader) string {
	b := wrap.Get()
	r := bufio.NewReader(b)
	request, _ := http.NewRequest("POST", "/", b)
	wrap.Put(b)
	r.Reset(other)
	r.ReadByte()
	return request.URL.Path
}

func bodyCopied() []byte {
	m := wrap.AcquireMessage()
	defer wrap.ReleaseMessage(m)
	return bytes.Clone(m.Body())
}
