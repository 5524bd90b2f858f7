package pools

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
)

// A state is what is known at one point of a function.
type state struct {
	refs     map[*path]ref
	values   map[valueID]value
	deferred []deferral
}

// A value is what has happened to one pooled object or array.
type value struct {
	pool poolID
	got  bool // it came from a Get in this function

	stale    bool      // it may hold the last owner's data
	reset    bool      // it may have been reset since it was last appended to
	emptied  bool      // it was resliced to [:0]
	appended token.Pos // the first append since the last reset

	put    token.Pos
	unsure bool // that Put was in a branch of the last choice, which the next may well ask about again
	leak   leak // the latest
}

func (st *state) clone() *state {
	return &state{maps.Clone(st.refs), maps.Clone(st.values), slices.Clone(st.deferred)}
}

// begin starts a value, and returns a ref to it.
func (st *state) begin(id valueID, v value) ref {
	st.values[id] = v
	return ref{value: id, kind: itself}
}

// join takes in the state at the end of a branch. A path that the branch has set is forgotten, and a
// reset in any branch counts.
func (st *state) join(branch *state) {
	// In "if b == nil { b = new(Buffer) }" and its like, b is the value whichever branch ran.
	maps.DeleteFunc(st.refs, func(p *path, r ref) bool { return branch.refs[p] != r && !branch.isJustGot(r) })
	for p, r := range branch.refs {
		if _, isOlder := st.values[r.value]; !isOlder && branch.isJustGot(r) {
			st.refs[p] = r
		}
	}
	for id, end := range branch.values {
		v, isOlder := st.values[id]
		if !isOlder {
			v = value{pool: end.pool, got: end.got, stale: end.stale}
		}
		v.stale, v.reset, v.emptied = v.stale && end.stale, v.reset || end.reset, v.emptied || end.emptied
		v.appended = cmp.Or(v.appended, end.appended)
		if end.reset {
			v.appended = token.NoPos
		}
		// A later Put may depend on the same test as the branch, unless it has been deferred.
		if !end.leak.at.IsValid() || st.deferredPut(id).IsValid() {
			v.leak = end.leak
		}
		st.values[id] = v
	}
}

// isJustGot reports whether a ref is a value from a Get, which nothing views or is due to Put.
func (st *state) isJustGot(r ref) bool {
	for _, other := range st.refs {
		if other.value == r.value && other.kind != itself {
			return false
		}
	}
	v := st.values[r.value]
	return r.kind == itself && v.got && !v.put.IsValid() && !st.deferredPut(r.value).IsValid()
}

// notePuts takes in the Puts of a branch that runs on into the code after it.
func (st *state) notePuts(branch *state) {
	for id, v := range st.values {
		if put := branch.values[id].put; put.IsValid() && !v.put.IsValid() {
			v.put, v.unsure = put, true
			st.values[id] = v
		}
	}
}

func (st *state) forgetUnsure() {
	for id, v := range st.values {
		if v.unsure {
			delete(st.values, id)
		}
	}
}

// deferredPut returns the place of a value's deferred Put, if it has one.
func (st *state) deferredPut(id valueID) token.Pos {
	for _, d := range st.deferred {
		if !d.isUse && d.ref.value == id {
			return d.at
		}
	}
	return token.NoPos
}

// update changes the value that a ref leads to, if there is one.
func (st *state) update(r ref, change func(*value)) {
	if v, ok := st.values[r.value]; ok && r.kind != none {
		change(&v)
		st.values[r.value] = v
	}
}

// forget drops what is known of a path and of its fields.
func (st *state) forget(p *path) {
	maps.DeleteFunc(st.refs, func(other *path, _ ref) bool { return other.startsWith(p) })
}

// forgetFields is for a path whose fields may have been set.
func (st *state) forgetFields(p *path) {
	maps.DeleteFunc(st.refs, func(other *path, r ref) bool {
		return other.startsWith(p) && (other != p || r.kind == holder)
	})
}

// detach leaves a value's views as the only owners of their memory, so they are forgotten.
func (st *state) detach(r ref) {
	maps.DeleteFunc(st.refs, func(_ *path, other ref) bool { return other.value == r.value && other.kind != itself })
	st.update(r, func(v *value) { v.leak = leak{} })
}
