package bugs

import "sync"

// In each pair, the first function touches nothing that the next owner can change, and the second does.

type depot struct {
	vans, hired sync.Pool
	returns     func()
}

type van struct {
	home, lender *depot
}

func (v *van) park() {
	v.home.vans.Put(v)
	v.home.returns()
}

func (v *van) handBack(next *depot) {
	v.lender = next
	v.lender.hired.Put(v)
	v.lender.returns() // want `v is used after the Put`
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

func putWiped(s *slate) {
	s.marks = s.marks[:0]
	slates.Put(s)
}

func partedByADeferredPut() []byte {
	s := slates.Get().(*slate)
	defer putBare(s)
	s.mark('x')
	return s.read()
}

func keptByADeferredPut() []byte {
	s := slates.Get().(*slate)
	defer putWiped(s)
	s.mark('x')
	return s.read() // want `is returned, and outlives the Put`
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

func readsBackItsOwnSlice() []byte {
	s := slates.Get().(*slate)
	defer putWiped(s)
	s.setMarks(s.marks[:0])
	return s.read() // want `is returned, and outlives the Put`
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

func (t *tray) take(n int) (out []byte) {
	if n > len(t.room) {
		out = make([]byte, n)
	} else {
		out = t.room[:n]
	}
	return out
}

func keptOnlyIfOutgrown(word string) []byte {
	t := trays.Get().(*tray)
	defer trays.Put(t)
	return t.spell(word)
}

func keptIfItFits(n int) []byte {
	t := trays.Get().(*tray)
	defer trays.Put(t)
	return t.take(n) // want `is returned, and outlives the Put`
}
