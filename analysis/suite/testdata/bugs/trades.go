package bugs

import "sync"

type packet struct{ data []byte }

type link struct {
	current *packet
	spare   []byte
}

var packets sync.Pool

func (p *packet) empty() []byte { return p.data[:0] }

func usedTwice() int {
	p := packets.Get().(*packet)
	packets.Put(p)
	n := len(p.data) // want `p is used after the Put`
	return n + len(p.data)
}

// The rest are near misses.

func traded(queue chan *packet, from *packet) {
	p := packets.Get().(*packet)
	p.data, from.data = from.data, p.data
	select {
	case queue <- p:
	default:
		packets.Put(p)
	}
}

func tradedTheOtherWayRound(from *packet) {
	p := packets.Get().(*packet)
	from.data, p.data = p.data[:0], from.data
	packets.Put(p)
}

func tradedThroughAVariable(from *packet) {
	p := packets.Get().(*packet)
	old := p.data
	p.data = from.data
	from.data = old
	packets.Put(p)
}

func tradedForAVariable(data []byte) []byte {
	p := packets.Get().(*packet)
	defer packets.Put(p)
	p.data, data = data, p.data
	return data
}

func tradedForANewArray() []byte {
	p := packets.Get().(*packet)
	defer packets.Put(p)
	full := p.data
	p.data = make([]byte, 0, cap(p.data))
	return full
}

func (l *link) tradedWithinAStruct() {
	l.current.data, l.spare = l.spare, l.current.data
	packets.Put(l.current)
}

func (l *link) tradedWhole() {
	p := packets.Get().(*packet)
	p, l.current = l.current, p
	packets.Put(p)
}
