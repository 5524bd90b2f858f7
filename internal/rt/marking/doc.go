// Package marking lets a collection mark with more than Go's quarter of the CPUs.
//
// While a collection marks, the write barrier is on, and all that is allocated counts as live and is
// doubled in the next goal. In a process that keeps its CPUs busy, marking with more of them for less
// time cuts both. The work of marking stays the same.
//
// Its words:
//
//	share     The part of all Ps' time that background workers spend marking.
//	fraction  The part of its own time that a P with no dedicated worker spends marking.
//	bucket    That of Go's limiter. It fills while the collector has more CPU time than the program, and
//	          drains while it has less. When it is full, the heap is let past its goal and its limit.
//
// Go's dedicated workers stay as they are, since they can't be stopped within a cycle. The rest of the
// share is made up by fractional workers on the other Ps. So it is not rounded to whole Ps, and it can
// fall at any moment.
//
// A share above a half fills the bucket. Three rules leave room in it:
//
//   - A cycle gets no larger a share than would fill half of the bucket, if its work is like the last's.
//   - While the heap's goal is over half of what the memory limit allows, it gets at most a half.
//   - Whenever the bucket is three quarters full, the share is Go's own.
package marking
