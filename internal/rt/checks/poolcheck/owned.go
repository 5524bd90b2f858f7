package poolcheck

import "unsafe"

// A visitor is given each range of memory that a value owns.
type visitor func(start unsafe.Pointer, size uintptr)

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
		visit.object(t.Elem(), data)
		visit.arrays(t.Elem(), data, true)
	case "slice", "struct":
		// The interface has a copy of its own, so only the arrays matter.
		if !t.IsDirectIface() {
			visit.arrays(t, data, true)
		}
	case "map", "unsafe.Pointer":
		// Every use of a map touches its first byte, as far as the detector knows.
		visit(data, 1)
	case "chan":
		// So does a send to a channel or its closing, but not a receive.
		visit((*hchan)(data).raceaddr(), 1)
	}
}

// object visits the bytes of a value itself.
func (visit visitor) object(t *_type, at unsafe.Pointer) {
	fields := t.StructType()
	switch {
	case t.Size_ == 0 || outlastsItsUse(t):
	case fields == nil:
		visit(at, t.Size_)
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

// arrays visits those that a value owns. isWhole says that it is all that was Put.
func (visit visitor) arrays(t *_type, at unsafe.Pointer, isWhole bool) {
	if t.Kind().String() == "slice" {
		s := (*slice)(at)
		size := uintptr(s.cap) * t.Elem().Size_
		// A field with elements may be a view of the caller's data. One that has been cut
		// to length 0 is being kept for reuse, unless it was read to its end.
		if size > 0 && (isWhole || s.len == 0 && startsArray(uintptr(s.array))) {
			visit(s.array, size)
		}
		return
	}
	if fields := t.StructType(); fields != nil {
		ownsAll := isWhole && len(fields.Fields) == 1 && !isAppendOnly(t) || isBuffer(t)
		for _, field := range fields.Fields {
			visit.arrays(field.Typ, unsafe.Add(at, field.Offset), ownsAll)
		}
	}
}

func isBuffer(t *_type) bool {
	name := toRType(t).string()
	return name == "bytes.Buffer" || name == "bufio.Reader" || name == "bufio.Writer"
}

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
