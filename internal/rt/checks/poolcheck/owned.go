package poolcheck

import (
	"strings"
	"unsafe"
)

// A visitor is given each range of memory that a value owns. For an array that is only a guess,
// guessed is the field that leads to it. For any other range it is nil.
type visitor func(start unsafe.Pointer, size uintptr, guessed *slice)

// An ownership is what the types around a slice say about its array.
type ownership int

const (
	unknown   ownership = iota // the slice is one field among others
	ifEmptied                  // it is a field of one of presize's own pools, which empty what they keep
	probable                   // it is the only field of what was Put
	certain                    // it is what was Put, or the array of a known buffer
)

// forEachOwned follows no pointer in a field, since a stale one may point at another's memory.
func forEachOwned(x any, visit visitor) {
	value := efaceOf(&x)
	t, data := value._type, value.data
	// All allocations of no bytes share one address, and reflect pools some.
	if data == nil || data == unsafe.Pointer(&zerobase) {
		return
	}
	switch t.Kind().String() {
	case "ptr":
		if !isAtomic(t.Elem()) {
			visit.object(t.Elem(), data)
			visit.arrays(t.Elem(), data, certain)
		}
	case "slice", "struct":
		// The interface has a copy of its own, so only the arrays matter.
		if !t.IsDirectIface() {
			visit.arrays(t, data, certain)
		}
	case "map", "unsafe.Pointer":
		// Every use of a map touches its first byte, as far as the detector knows.
		visit(data, 1, nil)
	case "chan":
		// So does a send to a channel or its closing, but not a receive.
		visit((*hchan)(data).raceaddr(), 1, nil)
	}
}

// object visits the bytes of a value itself.
func (visit visitor) object(t *_type, at unsafe.Pointer) {
	fields := t.StructType()
	switch {
	case t.Size_ == 0 || outlastsItsUse(t):
	case fields == nil:
		visit(at, t.Size_, nil)
	default:
		for _, field := range fields.Fields {
			visit.object(field.Typ, unsafe.Add(at, field.Offset))
		}
	}
}

// outlastsItsUse is true of types that go on changing their own state after they have told
// the detector that a call is over. A Put that has properly waited would race with that.
func outlastsItsUse(t *_type) bool {
	name := toRType(t).string()
	return name == "sync.WaitGroup" || name == "sync.RWMutex"
}

// isAtomic is true of a type that has nothing but atomic integers and padding. Those are made to
// be shared, and a pool of them is a way to give each processor a shard of a counter.
func isAtomic(t *_type) bool {
	fields := t.StructType()
	if fields == nil {
		return t.Kind().String() == "array" && isAtomic(t.Elem())
	}
	if name, ok := strings.CutPrefix(toRType(t).string(), "atomic."); ok {
		return strings.HasPrefix(name, "Int") || strings.HasPrefix(name, "Uint")
	}
	found := false
	for _, field := range fields.Fields {
		if isAtomic(field.Typ) {
			found = true
		} else if name := field.Name.Name(); !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "pad") {
			return false
		}
	}
	return found
}

// arrays visits those that a value owns.
func (visit visitor) arrays(t *_type, at unsafe.Pointer, owned ownership) {
	if t.Kind().String() == "slice" {
		visit.array((*slice)(at), t.Elem(), owned)
		return
	}
	fields := t.StructType()
	switch {
	case fields == nil || isBorrower(t):
		return
	case isBuffer(t):
		owned = certain
	case strings.HasPrefix(toRType(t).pkgpath(), "github.com/presize-dev/presize/pool"):
		owned = ifEmptied
	case len(fields.Fields) == 1 && !isAppendOnly(t):
		owned = min(owned, probable)
	default:
		owned = unknown
	}
	for _, field := range fields.Fields {
		visit.arrays(field.Typ, unsafe.Add(at, field.Offset), owned)
	}
}

func (visit visitor) array(s *slice, element *_type, owned ownership) {
	// A field with elements may be a view of the caller's data. One that has been cut
	// to length 0 is being kept for reuse, unless it was read to its end.
	isEmptied := s.len == 0 && startsArray(uintptr(s.array))
	switch size := uintptr(s.cap) * element.Size_; {
	case size == 0:
	case owned == certain || owned == ifEmptied && isEmptied:
		visit(s.array, size, nil)
	case owned == probable || isEmptied:
		visit(s.array, size, s)
	}
}

func isBuffer(t *_type) bool {
	switch toRType(t).string() {
	case "bytes.Buffer", "bufio.Reader", "bufio.Writer", "bytebufferpool.ByteBuffer":
		return true
	}
	return false
}

// isBorrower is true of the standard reader that has its caller's slice in a field. The other
// readers have their input as a string or an interface, and those are never followed.
func isBorrower(t *_type) bool { return toRType(t).string() == "bytes.Reader" }

// isAppendOnly is true of a type whose next owner appends after what is there, so that this may
// stay in use. Nothing in a value shows that. Every user of protobuf has this one.
func isAppendOnly(t *_type) bool { return toRType(t).string() == "strs.Builder" }

// startsArray reports whether an address is the first of an allocation on the heap.
func startsArray(address uintptr) bool {
	// A large object with pointers starts with its type, and a race build puts a tiny one
	// at the end of its block.
	const typeHeader, tinyBlock = 8, 16
	span := spanOfHeap(address)
	if span == nil {
		return false
	}
	offset := (address - span.base()) % span.elemsize
	if span.spanclass.noscan() {
		return offset == 0 || span.elemsize == tinyBlock
	}
	return offset <= typeHeader
}
