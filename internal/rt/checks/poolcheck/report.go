package poolcheck

import "unsafe"

// These stand in a call stack for a Put's write, and for the ghost's go statement. No code
// lies at such low addresses. The detector steps back a few bytes before it asks for a name.
const (
	putPC, ghostPC = 0x180, 0x280
	pcSlack        = 0xff
)

const explanation = "presize: use after Put: in the next report, a value is used or Put again after its Put " +
	"into a pool. It is not an ordinary race: poolcheck counts the Put as a write. " +
	"The stack with poolcheck.Put is the Put, and the other is the use.\n"

// A noticeState sees to it that a report of two Puts is explained only once. Such a report
// is made during the second, on its thread. It is written under the ghost's lock.
type noticeState struct {
	thread    uintptr // the m that is in Retire, or 0
	explained uintptr // the pc of the write whose notice that thread has printed, or 0
}

var notice noticeState

func (n *noticeState) begin(gp *g) { n.thread, n.explained = uintptr(unsafe.Pointer(gp.m)), 0 }

func (n *noticeState) end() { n.thread = 0 }

func (n *noticeState) print(pc uintptr) {
	if n.thread == uintptr(unsafe.Pointer(getg().m)) {
		// Once this Put is known to be a second one, advice on a guess would only mislead.
		if n.explained == pc || n.explained != 0 && !isGuess(n.explained) {
			return
		}
		n.explained = pc
	}
	print(explanation)
	if isGuess(pc) {
		explainGuess(pc)
	}
}

// Symbolize is asked for the name of each frame of a report, just before the detector prints
// that. It reports whether the frame is one of poolcheck's.
func Symbolize(frame *symbolizeCodeContext) bool {
	switch {
	case isGuess(frame.pc):
		notice.print(frame.pc)
		name(frame, "presize/poolcheck.Put\x00", "(a guess that the value owns this array)\x00")
	case frame.pc|pcSlack == putPC|pcSlack:
		notice.print(frame.pc)
		name(frame, "presize/poolcheck.Put\x00", "(any later use is a use after Put)\x00")
	case frame.pc|pcSlack == ghostPC|pcSlack:
		name(frame, "presize/poolcheck.Start\x00", "(not a real goroutine: it stands for all pools)\x00")
	default:
		return false
	}
	return true
}

// name takes C strings, and stores them with no write barrier, since the frame is in C's memory.
func name(frame *symbolizeCodeContext, function, file string) {
	*(*uintptr)(unsafe.Pointer(&frame.fn)) = uintptr(unsafe.Pointer(unsafe.StringData(function)))
	*(*uintptr)(unsafe.Pointer(&frame.file)) = uintptr(unsafe.Pointer(unsafe.StringData(file)))
	frame.line, frame.off, frame.res = 0, 0, 1
}
