package recording

// A Recording is the growth in one process.
type Recording struct {
	Program, GoVersion     string
	Sizing, EstimatedCPU   bool
	WallNanos, CPUNanos    int64
	Shortened, Dropped     int64 // events whose call stack was cut, or left out
	Budget, Held, PeakHeld int64
	Packing                bool

	// These are zero in a recording of version 1 or 2.
	Collections                   int64
	CollectorNanos, IdleMarkNanos int64 // the first is without the second
	LiveHeap                      int64 // in bytes, after the last collection

	// These are zero before version 4.
	HasAllocations bool
	Off            bool  // all of presize was
	FullHeap       int64 // just before the last collection ended, garbage included
	MostStacks     int64 // the bytes of all goroutines' stacks, at their peak

	Origins []*Origin
	Events  []Event
}

// DropScrapes removes the events that WithoutScrapes does.
func (r *Recording) DropScrapes() { r.Events = WithoutScrapes(r.Events) }

// Live returns how many of an allocation's samples outlived the last collection.
func (e *Event) Live() int64 { return e.timed }
