// Package pools finds bugs and waste in the use of sync.Pool, bytebufferpool,
// presize's pool, and any function that wraps one of them.
//
// One analyzer, flow, surveys a package, and the rules report what it found.
// The survey reads each function that gets or puts from the top, and keeps a
// small model of memory as it goes:
//
//	                                 refs                  values
//	b := buffers.Get().(*Buffer)     b     is v            v: got
//	data := b.Bytes()                data  is a view of v
//	r := &reply{body: data}          r     holds v
//	buffers.Put(b)                                         v: got, put
//	return r                         reported: r leads to v, which was Put
//
// These words mean one thing each:
//
//   - A value is one pooled object or array. It begins at a Get, or at the first
//     sight of a parameter, variable or field that the function Puts.
//   - A path is a variable or a chain of its fields, such as c.out.buf.
//   - A ref says how an expression leads to a value. It is the value itself, a
//     view of its memory, or a holder that has one of those somewhere inside.
//   - A leak is a ref that went where the function can't follow it: to a field,
//     a global, a channel or a goroutine.
//   - A state is all that is known at one point of a function.
//   - A summary is what a function does with pools, as its callers see it.
//
// The survey knows nothing of conditions, so it keeps only what holds whichever
// branch runs. A Put in a branch counts until the next choice, which may ask the
// same question. A call is not walked into. The callee's summary stands for it,
// and travels to other packages as a fact. So a function around a Get is a Get.
//
// Wherever the model is unsure, it assumes that the code is right: an unknown
// function resets what it is given, and any call may wait for the goroutine that
// borrowed the value. It leaves the bugs that this misses to poolcheck.
//
// It reads syntax, and not go/ssa, since summaries are needed of every dependency,
// and a finding has to quote the expression that its author wrote.
//
// ref.go and state.go are the model. walk.go, statement.go, put.go and exit.go apply
// a function to it. summary.go, views.go and fields.go work out what is known of
// functions and fields beforehand. Each rule has a file. staleview is about a reader's
// buffer, and not a pool. It is here since it needs the same refs and summaries.
package pools
