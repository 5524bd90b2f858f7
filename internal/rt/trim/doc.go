// Package trim gives memory back after a peak: that of a map which has been mostly deleted, and
// the garbage of a program that has gone quiet.
//
// Its words:
//
//	shrink    To replace a table of a map with a smaller one. Go replaces tables as a map grows,
//	          and its iterators follow in the same way.
//	reused    Said of a map that has grown again soon after it shrank. It shrinks no more.
//	retained  The heap's memory that has not gone back to the system, whether in use or free.
//	activity  Bytes that have been allocated, or given up by maps, or let go.
//	let go    Said of stacks that are freed, and of live memory that a collection finds dead.
//	quiet     Said of a program that has had next to no activity for a time.
//	burst     Activity with no quiet in it, which is much beside what is retained.
//	trim      To collect once, and give all free memory to the system.
//	in vain   Said of a trim after which the next burst has faulted memory in again.
//
// sysmon watches the activity when it is awake anyway, and wakes for it only after a burst.
// The helper does the trimming.
package trim
