// Package pools finds bugs and waste in the use of sync.Pool, bytebufferpool,
// presize's pool, and any function that wraps one of them.
//
// # How it works
//
// One analyzer, flow, surveys a package, and the rules report what it found.
// The survey takes every route through each function that gets or puts, and
// keeps a small model of memory as it goes:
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
//     A wrapper is a holder that reads or writes through it, like a bufio.Reader.
//   - A leak is a ref that went where the function can't follow it: to a field,
//     a global, a channel or a goroutine. It is a bug if the value is then Put.
//   - A route is one way through a function's control-flow graph.
//   - A state is all that is known at one point of one route.
//   - A summary is what a function does with pools, as its callers see it.
//
// States are never merged. Merging the two sides of "if small { Put(b) }" would
// lose the link to a later "if !small { use(b) }", and report correct code. So a
// state remembers the conditions that it has passed, and a route that
// contradicts one is not taken. A block is walked once for each distinct state,
// which ends loops, and [mostStates] bounds the work for one function.
//
// A call is not walked into. The callee's summary stands for it, and travels to
// other packages as a fact. That is how a function around a Get becomes a Get.
//
// Wherever the model is unsure, it assumes that the code is right: an unknown
// function resets what it is given, and any Wait is for the goroutine that
// borrowed the value. It therefore misses some bugs, and seldom invents one.
//
// # Why syntax, and not go/ssa
//
// Summaries are needed of every dependency, so SSA would be built for the whole
// program, though few functions touch a pool. It would also replace little.
// Fields, and variables that a deferred closure captures, are loads and stores in
// SSA, and would still need paths. Its phi nodes merge the routes that must stay
// apart. And a finding has to quote the expression that its author wrote.
//
// The graph comes from go/cfg. The ctrlflow analyzer would build one for every
// function of every dependency, and would add only which of them never return.
//
// # Where to read
//
// path.go, ref.go, condition.go and state.go are the model. walk.go takes the
// routes, and statement.go, assign.go, call.go, put.go, defer.go and exit.go apply
// each step to a state. summary.go, views.go, interfaces.go and fields.go work out
// what is known of functions and fields beforehand. The other rules have a file
// each, or several that start with their name. staleview is about a reader's
// buffer, and not a pool. It is here since it needs the same refs and summaries.
package pools
