package pools

import (
	"go/ast"
	"go/token"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// A state is what is known at one point of one route through a function.
type state struct {
	refs   map[*path]ref
	values map[valueID]value
	known  map[condition]bool

	// What the function has deferred so far.
	deferred        []deferral
	deferredTargets []ast.Expr // of assignments, which may undo a leak
	deferredWait    bool
}

// A value is what has happened to one pooled object or array.
type value struct {
	pool poolID
	got  bool // it came from a Get in this function

	stale    bool      // it may hold the last owner's data
	reset    bool      // it may have been reset since it was last appended to
	emptied  bool      // it was resliced to [:0]
	appended token.Pos // the first append since the last reset
	borrows  bool      // it was set up to work in a slice that is not the pool's
	yields   bool      // a deferred call parts it from its array, so its views outlast its Put

	put  token.Pos
	leak leak // the latest
}

// A leak is a ref that has gone where the function can't follow it.
type leak struct {
	at   token.Pos
	what string // the expression, for the message
	how  string // such as "sent on a channel"

	// target is where it was stored. It is nil if another goroutine has it.
	target ast.Expr
	whole  bool // what was stored is the value itself
}

func newState() *state {
	return &state{refs: map[*path]ref{}, values: map[valueID]value{}, known: map[condition]bool{}}
}

func (st *state) clone() *state {
	return &state{
		refs:            maps.Clone(st.refs),
		values:          maps.Clone(st.values),
		known:           maps.Clone(st.known),
		deferred:        slices.Clone(st.deferred),
		deferredTargets: slices.Clone(st.deferredTargets),
		deferredWait:    st.deferredWait,
	}
}

var seed = maphash.MakeSeed()

// fingerprint is the same for equal states. If two of a function's few thousand states
// were to collide in 64 bits, the cost would be one route that is not taken.
func (st *state) fingerprint() uint64 {
	return hashEntries(maps.All(st.refs)) + hashEntries(maps.All(st.values)) + hashEntries(maps.All(st.known)) +
		hashEntries(slices.All(st.deferred)) + hashEntries(slices.All(st.deferredTargets)) +
		maphash.Comparable(seed, st.deferredWait)
}

// hashEntries adds up the hashes of entries, so that their order doesn't matter.
func hashEntries[K, V comparable](entries func(yield func(K, V) bool)) (sum uint64) {
	type entry struct {
		key   K
		value V
	}
	for key, value := range entries {
		sum += maphash.Comparable(seed, entry{key, value})
	}
	return sum
}

// begin starts a value, and returns a ref to it. On a later pass of a loop, what referred
// to the last value of this name no longer refers to anything.
func (st *state) begin(id valueID, v value) ref {
	maps.DeleteFunc(st.refs, func(_ *path, r ref) bool { return r.value == id })
	st.deferred = slices.DeleteFunc(st.deferred, func(d deferral) bool { return d.ref.value == id })
	st.values[id] = v
	return ref{value: id, kind: itself}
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
	maps.DeleteFunc(st.known, func(c condition, _ bool) bool { return c.dependsOn(p) })
}

// forgetFields is forget for a path that was passed to a function. That can set its fields,
// and not the path itself.
func (st *state) forgetFields(p *path) {
	maps.DeleteFunc(st.refs, func(other *path, _ ref) bool { return other != p && other.startsWith(p) })
	maps.DeleteFunc(st.known, func(c condition, _ bool) bool {
		return c.dependsOn(p) && c != isNil(p) && c != isTrue(p) && c.x.question == ""
	})
}

// reset notes that a value may have been emptied. If it was appended to first, that was
// after the last owner's data, so it counts as stale for any later append too.
func (st *state) reset(r ref) {
	st.update(r, func(v *value) {
		v.stale = v.stale && v.appended.IsValid()
		v.reset = true
		v.appended = token.NoPos
	})
}

func (st *state) appendTo(r ref, at token.Pos) {
	st.update(r, func(v *value) {
		if at.IsValid() && !v.appended.IsValid() {
			v.appended = at
			v.reset = false
		}
	})
}

// detach leaves a value's views as the only owners of their memory, so they are forgotten.
func (st *state) detach(r ref) {
	maps.DeleteFunc(st.refs, func(_ *path, other ref) bool { return other.value == r.value && other.kind != itself })
	st.leak(r, leak{})
}

func (st *state) leak(r ref, l leak) {
	st.update(r, func(v *value) { v.leak = l })
}

func (st *state) endLeaks(ended func(leak) bool) {
	for id, v := range st.values {
		if ended(v.leak) {
			v.leak = leak{}
			st.values[id] = v
		}
	}
}

// wait takes any receive or Wait to be for every goroutine that has borrowed a value.
func (st *state) wait() {
	st.endLeaks(func(l leak) bool { return l.target == nil })
}

// setsAtExit reports whether a deferred call assigns to a target.
func (st *state) setsAtExit(target ast.Expr) bool {
	if target == nil {
		return false
	}
	return slices.ContainsFunc(st.deferredTargets, func(e ast.Expr) bool { return code.Same(e, target) })
}
