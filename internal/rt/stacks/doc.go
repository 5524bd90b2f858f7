// Package stacks spares goroutines the copying of their stacks as they grow. It moves a stack only
// where stock Go would, and to stock Go's size.
//
// A goroutine that is likely to go deep is given more memory than it needs yet, and Go is told of only
// the top of that:
//
//	stack.hi  +-----------+  ---------------
//	          |  frames   |     |         |
//	sched.sp  + - - - - - +  visible      |
//	          |           |     |       lease
//	stack.lo  +-----------+  ------       |
//	          |  hidden   |               |
//	          +-----------+  ---------------
//
// The visible part is always as large as the goroutine's stack would be in stock Go. So Go's own code
// makes every decision, and presize only carries it out:
//
//	Go decides to  and the lease   So presize
//	grow it        has room        lowers stack.lo, and copies nothing
//	grow it        is too small    lets Go move it, to a larger lease or to a stack of Go's
//	shrink it                      lets Go move it to a stack of Go's
//
// Its words:
//
//	class    A size of stack, which is a power of two.
//	floor    The smallest stack that any goroutine has: Go's own, or minstack.
//	pool     presize's own memory for stacks. It is outside Go's heap, and no larger than the budget.
//	lease    A stack from the pool. It ends when its goroutine moves or exits.
//	twin     The small stack that a leased goroutine would have in stock Go. It is held, and not used.
//	idle     Said of a lease that saves nothing for now. Its goroutine has not grown into it, or
//	         has had it for a whole cycle of the collector.
//	site     A go statement, the function that it starts, and the calls that led to it.
//	need     The largest class that a goroutine's visible stack has reached.
//	probe    A goroutine that is picked at random, to tell its site its need when it exits.
//	grower   A goroutine that had to be copied in order to grow. It tells its site too.
//	sample   The need of one probe or grower.
//	history  A site's last 16 samples of one kind. It is stable once it is full, unless its
//	         newest samples show a change.
//	plan     A site's start, which is the lease for a new goroutine, and its jump, which is
//	         the lease for a grower.
//
// Plans are only advice. However wrong they are, no lease is given beyond the budget.
package stacks
