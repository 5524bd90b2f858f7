package settings

// Settings is what a patched program runs with. A new setting takes a field here, a row in
// the table below, and a line in docs/settings.md.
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

type row struct {
	name     string
	field    any    // a *bool for a switch, a *uint64 for a size, or another pointer that set knows
	initial  string // the default, or nothing for a setting that can be unset
	obeysOff bool   // off makes it 0
	help     string
}

const obeysOff, ignoresOff = true, false

// table returns the rows, which point into s. A process prints its settings in this order, so a
// new one goes last.
func (s *Settings) table() []row {
	return []row{
		{"off", &s.Off, "0", ignoresOff, "size everything as stock Go does"},
		{"stacks", &s.Stacks, "1", obeysOff, "learn stack sizes"},
		{"minstack", (*minStack)(&s.MinStack), "0", obeysOff, "one minimum for all goroutines, or 0 for none"},
		{"maxstack", &s.MaxStack, "256KiB", ignoresOff, "largest learnt size"},
		{"budget", (*budget)(s), "64MiB", ignoresOff, "most stack memory held on speculation"},
		{"pack", &s.Pack, "1", obeysOff, "pack the stacks of goroutines that sleep"},
		{"heap", &s.Heap, "0", obeysOff, "most headroom for a small heap; this spends memory to save CPU"},
		{"maps", &s.Maps, "1", obeysOff, "learn map sizes"},
		{"slices", &s.Slices, "0", obeysOff, "learn append's capacity; a program can see this"},
		{"shake", &s.Shake, "0", obeysOff, "give appends random spare capacity, to expose aliasing bugs"},
		{"seed", (*seed)(s), "", ignoresOff, "shake's seed, which is otherwise random"},
		{"poolcheck", &s.PoolCheck, "0", obeysOff, "with -race, report any use of a value after its Put into a pool"},
		{"poolexempt", &s.PoolExempt, "", ignoresOff, "packages or functions whose Puts poolcheck leaves alone"},
		{"record", (*record)(s), "0", ignoresOff, "count growth; with DIR, also write it there"},
		{"trace", &s.Trace, "0", ignoresOff, "a line on standard error for each stack event"},
		{"alloc", &s.Alloc, "1", obeysOff, "allocate small objects in batches, and walk stacks faster"},
		{"trim", &s.Trim, "1", obeysOff, "after a peak, give back sparse maps and garbage"},
		{"buffers", &s.Buffers, "0", obeysOff, "give back the pages that a sleeper is waiting to read into"},
		{"announce", &s.Announce, "0", obeysOff, "have runtime.Version say that presize is on"},
	}
}
