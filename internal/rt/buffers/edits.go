package buffers

import (
	"embed"

	"github.com/presize-dev/presize/internal/rt/patch"
)

//go:embed *.go idle/*.go notes/*.go
var source embed.FS

// Feature returns the part of the patch that releases sleepers' buffers, for a system. Without
// hasReaders it leaves the packages that read alone, and so never has a buffer to release.
func Feature(goos string, hasReaders bool) patch.Feature {
	folder := func(name, dir string) patch.Folder {
		return patch.Folder{Name: name, Prefix: "presizeBuffers", Source: source, Dir: dir}
	}
	own, notes, idle := folder("buffers", "."), folder("notes", "notes"), folder("idle", "idle")
	targets := []patch.Target{{ImportPath: "runtime", Patch: runtimePatch, Added: []patch.Folder{own}}}
	// On Windows the system has the buffer all through a wait, and may write to it at any moment.
	if hasReaders && goos != "windows" {
		targets = append(targets,
			patch.Target{ImportPath: "internal/poll", Patch: pollPatch(), Added: []patch.Folder{notes}},
			patch.Target{ImportPath: "crypto/tls", Patch: tlsPatch, Added: []patch.Folder{notes}},
			patch.Target{ImportPath: "net/http", Patch: httpPatch, Added: []patch.Folder{notes, idle}},
		)
	}
	return patch.Feature{Name: "buffers", Targets: targets}
}

var runtimePatch = patch.Patch{Funcs: []patch.Func{
	{Name: "schedinit", Edits: []patch.Edit{
		{Anchor: "gcinit()", After: "presizeBuffersInit()"},
	}},
	{Name: "netpollblock", Params: "*pollDesc, int32, bool", Edits: []patch.Edit{{
		Anchor: "gopark(netpollblockcommit, unsafe.Pointer(gpp), waitReasonIOWait, traceBlockNet, 5)",
		Before: "if presizeConfig.Shake { presizeBuffersOverwrite() }",
	}}},
}}

// pollPatch notes each buffer for just the wait, which can't panic.
func pollPatch() (p patch.Patch) {
	for _, read := range []patch.Func{
		{Name: "FD.Read", Params: "[]byte"},
		{Name: "FD.ReadFrom", Params: "[]byte"},
		{Name: "FD.ReadFromInet4", Params: "[]byte, *syscall.SockaddrInet4"},
		{Name: "FD.ReadFromInet6", Params: "[]byte, *syscall.SockaddrInet6"},
		{Name: "FD.ReadMsg", Params: "[]byte, []byte, int"},
		{Name: "FD.ReadMsgInet4", Params: "[]byte, []byte, int, *syscall.SockaddrInet4"},
		{Name: "FD.ReadMsgInet6", Params: "[]byte, []byte, int, *syscall.SockaddrInet6"},
	} {
		read.Prologue = "var note presizeBuffersNote"
		read.Edits = []patch.Edit{
			{Anchor: "fd.pd.pollable()", Replace: "fd.pd.pollable() && note.Before(p)"},
			{Anchor: "fd.pd.waitRead(fd.isFile)", Replace: "note.After(fd.pd.waitRead(fd.isFile))"},
		}
		p.Funcs = append(p.Funcs, read)
	}
	return p
}

var tlsPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "Conn.Read", Params: "[]byte", Edits: []patch.Edit{
		{Anchor: "c.in.Lock()", Before: "var note presizeBuffersNote; if note.Begin(b) { defer note.End() }"},
		// The function can wait again once b has data.
		{Anchor: "n, _ := c.input.Read(b)", Before: "note.End()"},
	}},
}}

var httpPatch = patch.Patch{Funcs: []patch.Func{
	{Name: "conn.serve", Params: "context.Context", Edits: []patch.Edit{
		{Anchor: "w.finishRequest()", Protects: "nothing may be left to write while a connection is idle"},
		{Anchor: "c.bufr.Peek(4)", Replace: "presizeBuffersPeekerOf(c).Peek(4)"},
	}},
}}
