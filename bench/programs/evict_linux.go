package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// evict drops a file from the page cache. More of a binary's pages become resident when the linker has
// just written it than when it is read from disk, by a tenth of Caddy's memory.
func evict(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); err != nil {
		return err
	}
	return unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}
