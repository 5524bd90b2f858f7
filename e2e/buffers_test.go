package e2e

import (
	"os"
	"runtime"
	"testing"

	"github.com/presize-dev/presize/e2e/readers"
)

const withBuffers = "PRESIZE=buffers=1"

// The scenario's buffer lacks its first and last byte, so the pages at its ends are not whole.
var wholePages = readers.BufferSize - 2*os.Getpagesize()

func (p pair) readsHello(r readers.Result) {
	p.Helper()
	if r.Text != "hello" {
		p.Errorf("it read %q", r.Text)
	}
	p.equal("bytes as they were at the edges", r.EdgeMarked, 2*4096-len(r.Text))
}

var bufferBehaviours = behaviourSet{
	"the whole pages of a sleeper's buffer are released": func(p pair) {
		for _, over := range []string{"tcp", "tls", "udp", "udpmsg"} {
			r := runSized(p, readers.Read.With("-over "+over), withBuffers)
			p.readsHello(r)
			p.equal("zeroes over "+over, r.Zeroes, wholePages)
		}
	},
	"that needs no packing": func(p pair) {
		p.equal("zeroes", runSized(p, readers.Read, withBuffers+",stacks=0").Zeroes, wholePages)
	},
	"a short wait keeps them": func(p pair) {
		p.equal("zeroes", runSized(p, readers.Read.With("-for 500ms"), withBuffers).Zeroes, 0)
	},
	"they are kept unless it is on, and with off": func(p pair) {
		for _, settings := range []string{"PRESIZE=", withBuffers + ",off"} {
			p.equal("bytes as they were", runSized(p, readers.Read, settings).Marked, readers.BufferSize-len("hello"))
		}
	},
	"shake overwrites the same bytes, however short the wait": func(p pair) {
		for _, over := range []string{"tcp", "tls"} {
			r := runSized(p, readers.Read.With("-for 0s -over "+over), "PRESIZE=shake=1")
			p.readsHello(r)
			p.equal("bytes changed over "+over, readers.BufferSize-r.Marked-len(r.Text), wholePages)
		}
	},
	"a read that panics leaves no note behind": func(p pair) {
		p.equal("bytes as they were", runSized(p, readers.AfterPanic, withBuffers).Marked, readers.BufferSize)
	},
	"data that crypto/tls has delivered stays": func(p pair) {
		p.equal("bytes read", runSized(p, readers.HalfAnAlert, withBuffers).Marked, 1000)
	},
	"an idle connection of net/http gives up both its buffers": func(p pair) {
		if os.Getpagesize() != 4*kib {
			p.Skip("they are smaller than a page")
		}
		r := runSized(p, readers.IdleServer, withBuffers)
		p.equal("bytes released", r.Released, 8*kib)
		if r.Reply != "/second" {
			p.Errorf("the next reply is %q", r.Reply)
		}
	},
}

func TestBuffers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	parallelIfShort(t)
	for _, toolchain := range toolchains() {
		t.Run(toolchain, func(t *testing.T) {
			sized := t.TempDir() + "/sized"
			fullest.run(t, []string{"GOTOOLCHAIN=" + toolchain}, "build", "-o", sized, "./readers/runner")
			pair{T: t, sized: sized}.check(bufferBehaviours)
		})
	}
}
