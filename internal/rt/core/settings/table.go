package settings

// Settings is what a patched program runs with. A new setting takes a field here, a row in
// the table below, a line of help in tools.go, and one in docs/settings.md.
type Settings struct {
	Off        bool
	Alloc      bool
	Stacks     bool
	MinStack   uint64 // 0 for none
	MaxStack   uint64
	Budget     uint64
	Pack       bool
	Buffers    bool
	Trim       bool
	Heap       uint64
	Mark       uint64 // percent
	Maps       bool
	Slices     bool
	Shake      bool
	Seed       uint64
	SeedGiven  bool
	PoolCheck  bool
	PoolExempt string // names with colons between them
	Trace      bool
	Record     bool
	RecordDir  string // or empty, to record in memory only
	Announce   bool

	// BudgetGiven tells a budget that the user chose, which holds as it is,
	// from the default one, which yields to the memory limit.
	BudgetGiven bool
}

// Parts is a set of the parts of the patch that are built in only when they are asked for. There are
// few, since each mix of them compiles the standard library again.
type Parts uint8

// The parts.
const (
	// Extras is all that may run in production and is off by default. The other parts build on it.
	Extras Parts = 1 << iota

	// Checks exposes a program's bugs, in its tests.
	Checks

	// Network changes internal/poll, crypto/tls and net/http.
	Network

	always Parts = 0
)

type row struct {
	name     string
	field    any    // a *bool for a switch, a *uint64 for a size, or another pointer that set knows
	initial  string // the default, or nothing for a setting that can be unset
	obeysOff bool   // off makes it neutral
	needs    Parts  // for any value but the neutral one
}

const obeysOff, ignoresOff = true, false

// table returns the rows, which point into s. A process prints its settings in this order, so a
// new one goes last.
func (s *Settings) table() []row {
	return []row{
		{"off", &s.Off, "0", ignoresOff, always},
		{"stacks", &s.Stacks, "1", obeysOff, always},
		{"minstack", (*minStack)(&s.MinStack), "0", obeysOff, always},
		{"maxstack", &s.MaxStack, "256KiB", ignoresOff, always},
		{"budget", (*budget)(s), "64MiB", ignoresOff, always},
		{"pack", &s.Pack, "0", obeysOff, Extras},
		{"heap", &s.Heap, "0", obeysOff, Extras},
		{"maps", &s.Maps, "0", obeysOff, Extras},
		{"slices", &s.Slices, "0", obeysOff, Extras},
		{"shake", &s.Shake, "0", obeysOff, Extras | Checks | Network},
		{"seed", (*seed)(s), "", ignoresOff, always},
		{"poolcheck", &s.PoolCheck, "0", obeysOff, Extras | Checks},
		{"poolexempt", &s.PoolExempt, "", ignoresOff, always},
		{"record", (*record)(s), "0", ignoresOff, Extras},
		{"trace", &s.Trace, "0", ignoresOff, Extras},
		{"alloc", &s.Alloc, "1", obeysOff, always},
		{"trim", &s.Trim, "0", obeysOff, Extras},
		{"buffers", &s.Buffers, "0", obeysOff, Extras | Network},
		{"announce", &s.Announce, "0", obeysOff, always},
		{"mark", (*percent)(&s.Mark), "25", obeysOff, Extras},
	}
}

// neutral returns the value at which a setting does as stock Go does.
func (r row) neutral() string {
	if _, isPercent := r.field.(*percent); isPercent {
		return r.initial
	}
	return "0"
}
