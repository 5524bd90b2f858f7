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
	Mark       percent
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
	underOff string // the value that off gives it
	needs    Parts  // for any value but the default
}

const ignoresOff = ""

// table returns the rows, which point into s.
func (s *Settings) table() []row {
	return []row{
		{"off", &s.Off, "0", ignoresOff, always},
		{"stacks", &s.Stacks, "1", "0", always},
		{"minstack", (*minStack)(&s.MinStack), "0", "0", always},
		{"maxstack", &s.MaxStack, "256KiB", ignoresOff, always},
		{"budget", (*budget)(s), "64MiB", ignoresOff, always},
		{"pack", &s.Pack, "0", "0", Extras},
		{"heap", &s.Heap, "0", "0", Extras},
		{"maps", &s.Maps, "0", "0", Extras},
		{"slices", &s.Slices, "0", "0", Extras},
		{"shake", &s.Shake, "0", "0", Extras | Checks | Network},
		{"seed", (*seed)(s), "", ignoresOff, always},
		{"poolcheck", &s.PoolCheck, "0", "0", Extras | Checks},
		{"poolexempt", &s.PoolExempt, "", ignoresOff, always},
		{"record", (*record)(s), "0", ignoresOff, Extras},
		{"trace", &s.Trace, "0", ignoresOff, Extras},
		{"alloc", &s.Alloc, "1", "0", always},
		{"trim", &s.Trim, "0", "0", Extras},
		{"buffers", &s.Buffers, "0", "0", Extras | Network},
		{"announce", &s.Announce, "0", "0", always},
		{"mark", &s.Mark, "25", "25", Extras},
	}
}
