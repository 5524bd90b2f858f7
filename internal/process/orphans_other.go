//go:build !linux

package process

import (
	"os"
	"time"
)

// Orphans can be adopted only on Linux. Elsewhere, one that has left its process group lives on.
type Orphans struct{}

// AdoptOrphans does nothing here.
func AdoptOrphans() *Orphans { return new(Orphans) }

// ReapBeside does nothing here.
func (*Orphans) ReapBeside(int) (stop func()) { return func() {} }

// Stop does nothing here.
func (*Orphans) Stop(os.Signal, time.Duration) {}

// End does nothing here.
func (*Orphans) End() {}
