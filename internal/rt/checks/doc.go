// Package checks exposes bugs in the program, for use in its tests. It has shake, and
// the folder poolcheck has the check of that name.
//
// Its words:
//
//	shake  To give a growing slice or buffer a random capacity that is large enough.
//	       Code that relies on stock Go's capacities then fails, as it might once
//	       slices skip. So shaking must cover all that a skip can do: far more
//	       capacity than stock Go gives, and also less.
//	seed   The number from which all the capacities of a run follow.
//	skip   A container's growth straight to a learnt size, as in package containers.
//	spare  The elements of a capacity beyond stock Go's.
//
// The hooks run on the stack of the goroutine whose slice grows.
package checks
