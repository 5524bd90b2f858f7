// Package stacks starts each goroutine with the stack that others from its site have
// needed, and holds at most the budget beyond what stock Go would.
//
// Its words:
//
//	site      A go statement, the function that it starts, and the calls that led to it.
//	class     A size of stack, which is a power of two.
//	floor     The smallest stack that any goroutine has: Go's own, or minstack.
//	need      The class that stock Go would have grown a goroutine's stack to.
//	probe     A goroutine that is picked at random to measure its need.
//	grower    A goroutine that has outgrown its stack, which then had to be copied.
//	sample    The need of one probe or grower.
//	history   A site's last 16 samples of one kind. It is stable once it is full, unless
//	          its newest samples show a change.
//	plan      A site's start, the class for a new goroutine, and its jump, the class
//	          for a grower. The table of sites has an entry for each plan.
//	lease     A stack that is charged to the budget, since it may be larger than stock
//	          Go's would be. Its cost is its whole size, or 32 KiB if that is more.
//	          Free stacks in a P's cache are leased too.
//	credit    Bytes that a P has charged to the budget in advance, so that most leases
//	          begin and end with no write to shared memory.
//	hidden    The part of a leased stack that the runtime is not told of.
//	watching  Hiding half of every new lease, to see at once when the lease can end.
//	cut       To shrink an assumed lease, in one step, to what its goroutine is using.
//	busy      Said of a goroutine that has grown again after a collection shrank it.
//
// A leased stack can be larger than it looks:
//
//	stack.hi  +-----------+  ---------------
//	          |  frames   |     |         |
//	sched.sp  + - - - - - +  visible      |
//	          |           |     |       whole
//	stack.lo  +-----------+  ------       |
//	          |  hidden   |               |
//	          +-----------+  ---------------
//
// A goroutine that runs out of its visible stack calls newstack as usual. Grow then
// lowers stack.lo, and copies nothing. The visible size is therefore what stock Go
// would have, or less, and that is how a need is measured.
//
// A goroutine's stack is in one of four states, which two fields of its State give:
//
//	State      lease  Flag       Visible
//	unstarted  0      Unstarted  all
//	ordinary   0      neither    all
//	assumed    set    assumed    all, or half while watching
//	measured   set    neither    what stock Go would have, or less
//
// These are all the ways from one to another:
//
//	From       To        In       When
//	unstarted  ordinary  Start    its site has no start, or the budget is spent
//	unstarted  assumed   Start    it is given its site's start
//	unstarted  measured  Start    the same, as a probe or while cuts owe too much
//	ordinary   measured  jump     it outgrows its stack, and is given its site's jump
//	ordinary   measured  keep     it is busy, and a collection only hides a part
//	assumed    measured  Shrink   a first collection finds the lease unused
//	assumed    measured  Sleeping it is about to be packed
//	leased     ordinary  Grow     it needs the whole lease
//	leased     ordinary  Scanned  a collection finds over half of the lease in use
//	leased     ordinary  Leaving  Shrink, GiveUpLease or packing moves it to a smaller stack
//
// Exit ends any lease, or passes it to the P's cache. A lease ends only when its stack is
// freed, or is no larger than stock Go's, and that bounds the memory. docs/safety.md says why
// the runtime never sees a hidden part.
package stacks
