// Package containers lets a growing map, slice or buffer skip the sizes that others
// from its site have outgrown. Its words:
//
//	size        A capacity: elements of a slice, or map slots. Each takes unit bytes.
//	stock size  The size that stock Go would give at this growth.
//	site        The line that grows a container, and its nearest callers.
//	plan        The size to give at one site, for stock sizes of one power of two.
//	safe size   A smaller one that nearly all fill, for when the allowance is half spent.
//	probe       A container that is picked at random to grow as in stock Go. It is
//	            followed wherever it grows, and the size that it ends at is its need.
//	history     The needs of a plan's latest probes.
//	skip        To grow to a plan's size and not to the stock size.
//	reach       The longest skip, in multiples of a plan's power of two.
//	ticket      What the hook that chooses a size tells the hook that sees the result.
//	key         An address that a container is known by: a map's directory of tables, or
//	            an array's last byte, which a queue keeps as its head advances.
//	ledger      An entry for each container that has skipped and may have unused capacity.
//	charge      The bytes of that capacity.
//	allowance   The most that all charges may add up to.
//	review      To read the containers in the ledger, and lower their charges.
//	survivor    An entry whose container has outlived a whole cycle of the collector.
//
// For example, a function decodes JSON objects of about 600 fields. From its first maps, the
// plan for 64 map slots learns a need of 1,024. The next map gets that many in place of 64,
// and is charged for the 960 between. A review finds 600 elements in it, for which stock Go
// has 1,024 too, and drops its entry. A map that gets only 40 stays charged until it dies.
//
// A container is charged before the program gets it, as if it would never grow
// again and never die. So the bound rests on the ledger alone, and not on what the
// plans predict. Plans are advice, and a race may corrupt one at no risk.
// A skip is never undone, so a container that is reused allocates no more than in stock Go.
//
// The hooks run on the stack of the goroutine whose container grows. They only choose
// a size: the allocation, the copy and their checks are Go's own.
package containers
