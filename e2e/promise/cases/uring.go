//go:build linux

package cases

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/presize-dev/presize/e2e/gauge"
)

// Message is what ReadByRing has the kernel read.
const Message = "in place"

// RingResult is what arrived in the reader's buffer, or why the kernel gave no ring.
type RingResult struct{ Read, Refusal string }

// ReadByRing has io_uring read into a local buffer while its goroutine sleeps. The kernel keeps
// the buffer's address, so the goroutine finds the data only if its stack has not moved.
var ReadByRing = gauge.Define("read-by-ring", func() RingResult {
	r, err := newRing()
	if err != nil {
		return RingResult{Refusal: err.Error()}
	}
	var pipe [2]int
	check(unix.Pipe(pipe[:]))

	completed, read := make(chan struct{}), make(chan string)
	go func() {
		gauge.Descend(waitKiB, nil)
		var buffer [len(Message)]byte
		r.submitRead(pipe[0], buffer[:])
		<-completed
		read <- string(buffer[:])
	}()
	// A few sleepers are not worth packing, so these stand for idle connections.
	for range 50 {
		go func() { <-completed }()
	}
	gauge.AwaitOthers()
	sleep()
	_, err = unix.Write(pipe[1], []byte(Message))
	check(err)
	r.awaitCompletion()
	close(completed)
	return RingResult{Read: <-read}
})

// These names and layouts follow linux/io_uring.h.
const (
	offsetOfEntries = 0x10000000
	opRead          = 22
	enterGetEvents  = 1
)

type ringParameters struct {
	_                  [11]uint32
	offsetOfSubmitTail uint32
	_                  [18]uint32
}

type submission struct {
	op      uint8
	_       [3]byte
	fd      int32
	_       uint64
	address uint64
	length  uint32
	_       [36]byte
}

// A ring has room for one request.
type ring struct {
	fd    uintptr
	tail  *atomic.Uint32
	entry *submission
}

func newRing() (ring, error) {
	var parameters ringParameters
	fd, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
	if errno != 0 {
		return ring{}, errno
	}
	share := func(offset int64, length int) []byte {
		memory, err := unix.Mmap(int(fd), offset, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		check(err)
		return memory
	}
	queue := share(0, int(parameters.offsetOfSubmitTail)+4)
	entries := share(offsetOfEntries, int(unsafe.Sizeof(submission{})))
	return ring{
		fd:    fd,
		tail:  (*atomic.Uint32)(unsafe.Pointer(&queue[parameters.offsetOfSubmitTail])),
		entry: (*submission)(unsafe.Pointer(&entries[0])),
	}, nil
}

func (r ring) submitRead(fd int, buffer []byte) {
	address := uint64(addressOf(&buffer[0]))
	*r.entry = submission{op: opRead, fd: int32(fd), address: address, length: uint32(len(buffer))}
	r.tail.Add(1)
	r.enter(1, 0)
}

func (r ring) awaitCompletion() { r.enter(0, 1) }

func (r ring) enter(submissions, completions uintptr) {
	errno := unix.EINTR
	for errno == unix.EINTR {
		_, _, errno = unix.Syscall6(unix.SYS_IO_URING_ENTER, r.fd, submissions, completions, enterGetEvents, 0, 0)
	}
	if errno != 0 {
		panic(errno)
	}
}
