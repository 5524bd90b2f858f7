package core

// Stir adds a value to a hash, and mixes all of its bits.
func Stir(hash uint64, value uintptr) uint64 {
	hash = (hash ^ uint64(value)) * Golden
	return hash ^ hash>>32
}

// HashCallers adds the return addresses of the caller's own call stack to a hash,
// up to a number of frames. It runs on any stack. Where there are no frame pointers,
// it adds none.
//
// The addresses here are plain integers, which would go stale if the stack moved.
// So neither this function nor any that it calls may check for overflow, even in a
// build without inlining.
//
//go:nosplit
//go:noinline
func HashCallers(hash uint64, frames int) uint64 {
	if !framepointer_enabled {
		return hash
	}
	gp := getg()
	return HashFrames(hash, getfp(), gp.stack.lo, gp.stack.hi, frames)
}

// HasProcessLimit reports whether ulimit -d or ulimit -v has set one. It allocates.
func HasProcessLimit() bool { return isUnderUlimit(readSystemFile) }
