package bugs

import "sync"

// All of these are near misses, which touch nothing that the next owner can change.

type depot struct {
	vans    sync.Pool
	returns func()
}

type van struct {
	home *depot
}

func (v *van) park() {
	v.home.vans.Put(v)
	v.home.returns()
}

type slate struct{ marks []byte }

var slates sync.Pool

func (s *slate) mark(c byte)       { s.marks = append(s.marks[:0], c) }
func (s *slate) setMarks(m []byte) { s.marks = m }
func (s *slate) read() []byte      { return s.marks }

func putBare(s *slate) {
	s.marks = nil
	slates.Put(s)
}

func partedByADeferredPut() []byte {
	s := slates.Get().(*slate)
	defer putBare(s)
	s.mark('x')
	return s.read()
}

func (s *slate) forget() { s.marks = nil }

func putForgotten(s *slate) {
	if s.marks != nil {
		s.forget()
	}
	slates.Put(s)
}

func readsBackTheCallersSlice(marks []byte) []byte {
	s := slates.Get().(*slate)
	defer putForgotten(s)
	s.setMarks(marks)
	return s.read()
}

type tray struct{ room [32]byte }

var trays sync.Pool

func (t *tray) spell(word string) (out []byte) {
	draft := t.room[:0]
	draft = append(draft, word...)
	if len(draft) <= len(t.room) {
		out = make([]byte, 0, len(draft))
	} else {
		out = draft[:0]
	}
	return append(out, draft...)
}

func keptOnlyIfOutgrown(word string) []byte {
	t := trays.Get().(*tray)
	defer trays.Put(t)
	return t.spell(word)
}
