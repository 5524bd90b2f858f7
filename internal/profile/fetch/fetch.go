// Package fetch gets the bytes of a report's inputs, from files, folders and running
// programs. It knows nothing of what the bytes mean.
package fetch

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"strings"
)

// SizeLimit is the most that an input may hold, before and after gzip.
//
// Stored reports set it, since CPU profiles are far smaller. The largest report comes of a
// recording that is full of deep paths. Its 16 MiB hold under 1.3 million frames, and a frame
// takes 150 bytes of JSON besides its names. Every release has had this limit, so a lower
// one would refuse files that used to open.
const SizeLimit = 512 << 20

// startSize is how much of an input is read before it is judged.
const startSize = 4 << 10

var errTooLarge = fmt.Errorf("it is over the size limit of %d MiB", SizeLimit>>20)

// Load returns the contents of a file or URL, unzipped, and their size as stored. It first
// shows their start to accept, and reads no more if that gives an error. A wait for a CPU
// profile is told to progress. Errors leave out the input's name, for the caller to add.
func Load(input string, accept func(start []byte) error, progress io.Writer) (data []byte, stored int64, err error) {
	source, err := open(input, progress)
	if err != nil {
		return nil, 0, err
	}
	defer source.Close()
	countdown := &io.LimitedReader{R: source, N: math.MaxInt64}
	data, err = read(countdown, accept)
	if err != nil {
		return nil, 0, inPlainWords(err)
	}
	return data, math.MaxInt64 - countdown.N, nil
}

func inPlainWords(err error) error {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case tooLarge:
		return errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut off")
	case corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum):
		return errors.New("its gzip is damaged")
	}
	return err
}

func read(source io.Reader, accept func(start []byte) error) ([]byte, error) {
	r, start, err := peek(source)
	if err == nil && isZipped(start) {
		r, start, err = peekUnzipped(r)
	}
	switch {
	case err != nil:
		return nil, err
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case isZipped(start):
		return nil, errors.New("it is zipped twice: unzip it once first")
	}
	if err := accept(start); err != nil {
		return nil, err
	}
	return readAll(r)
}

// readAll gives a large input the whole of SizeLimit at once. The system supplies only the
// pages that get filled, whereas io.ReadAll would hold the input twice.
func readAll(r io.Reader) ([]byte, error) {
	const large = 32 << 20 // twice a recording
	data, err := io.ReadAll(io.LimitReader(r, large))
	if err != nil || len(data) < large {
		return data, err
	}
	debug.FreeOSMemory() // or an earlier large input could still be resident
	all := bytes.NewBuffer(append(make([]byte, 0, SizeLimit+bytes.MinRead), data...))
	_, err = all.ReadFrom(r)
	return all.Bytes(), err
}

func isZipped(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1f, 0x8b}) }

// peek returns a reader of all of source, which fails past SizeLimit, and its first bytes.
func peek(source io.Reader) (all io.Reader, start []byte, err error) {
	buffered := bufio.NewReaderSize(http.MaxBytesReader(nil, io.NopCloser(source), SizeLimit), startSize)
	start, err = buffered.Peek(startSize)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, start, err
}

func peekUnzipped(zipped io.Reader) (all io.Reader, start []byte, err error) {
	unzipped, err := gzip.NewReader(zipped)
	if err != nil {
		return nil, nil, err
	}
	return peek(unzipped)
}

func open(input string, progress io.Writer) (io.ReadCloser, error) {
	if address, ok := asURL(input); ok {
		return download(address, progress)
	}
	file, err := os.Open(input)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if info, err := file.Stat(); err == nil && info.Size() > SizeLimit {
		file.Close()
		return nil, errTooLarge
	}
	return file, nil
}

// asURL takes an input for a URL only if there is no such file.
func asURL(input string) (address string, ok bool) {
	switch _, err := os.Stat(input); {
	case err == nil:
		return "", false
	case strings.Contains(input, "://"):
		return input, true
	}
	// As for go tool pprof, a host with a port needs no scheme.
	u, err := url.Parse("http://" + input)
	hasPort := err == nil && u.Port() != ""
	return "http://" + input, hasPort || strings.Contains(input, ":") && strings.Contains(input, "/debug/pprof")
}
