package buffers

import "github.com/presize-dev/presize/internal/rt/core"

// releasePages is not the runtime's sysUnused, which maps memory afresh if the system refuses, as
// it does for locked pages.
func releasePages(start, bytes uintptr) { madvise(core.Pointer(start), bytes, _MADV_DONTNEED) }
