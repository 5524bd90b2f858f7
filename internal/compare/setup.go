package compare

import "time"

// An Arm is one build, with its settings.
type Arm struct {
	Name     string
	Binary   string
	Settings string   // for PRESIZE
	Env      Env      // on top of this process's
	Args     []string // before the setup's

	trace *heapTrace // or nil
}

// A Setup says what to run. Its first arms are Stock, Control and Presize.
//
// In Args and Load, {port}, {addr} and {param} stand for an arm's loopback port,
// its address, and the load parameter. They are in the environment too, as PORT,
// ADDR and PARAM.
type Setup struct {
	Arms []Arm
	Dir  string
	Args []string

	Bench, BenchTime string // for a test binary
	Load             string // for a server: a shell command that does fixed work
	Warmup           string // for a server: one that runs first, and is not counted

	// AllSteady gives every arm the memory that its heap's goal will let it reach, and not only
	// those that have a GOGC or a GOMEMLIMIT of their own.
	AllSteady bool

	Params    []string // to run with each in turn
	Recommend bool

	CPUs    int
	Rounds  int           // at least FewestRounds, or zero to choose
	Timeout time.Duration // for each run
	Serial  bool          // run nothing at the same time
	CPUOnly bool          // leave out the rounds in turn

	// Patience is how long a program's rounds may go on while their outcome is inconclusive, if
	// that is longer than usual. A server's have a limit of their own.
	Patience time.Duration

	// EndOrphans ends whatever a run leaves behind, even outside its process group. The
	// caller must start no process of its own while the setup is carried out.
	EndOrphans bool

	// Names are what the conclusion calls the binaries, if they are not stock's and presize's.
	Names *Names

	// Progress, if set, is told what is being done and about how long is left, or zero if that is unknown.
	Progress func(doing string, left time.Duration)

	// Warn, if set, is told of something that should not wait for the result.
	Warn func(text string)

	// Sequel, if set, is what the caller may run next, on the same work. It counts in the time left.
	Sequel *Setup
}

// Names are those of two binaries that the user has built.
type Names struct{ Old, New string }

// Stock returns the arm that all ratios are to.
func (s *Setup) Stock() *Arm { return &s.Arms[stockArm] }

// Presize returns the arm that was built with presize.
func (s *Setup) Presize() *Arm { return &s.Arms[presizeArm] }

// AddSettings adds an arm that runs presize's binary with other settings, which are its name.
func (s *Setup) AddSettings(settings string) {
	arm := *s.Presize()
	arm.Name, arm.Settings = settings, settings
	s.Arms = append(s.Arms, arm)
}

// AddEnv adds two arms that have some variables: one of stock's binary, and one of presize's.
func (s *Setup) AddEnv(env Env) {
	for _, arm := range []Arm{*s.Stock(), *s.Presize()} {
		arm.Name, arm.Env = NameWith(arm.Name, env), env
		s.Arms = append(s.Arms, arm)
	}
}

// NameWith returns the name of an arm once it has some variables, such as "stock GOGC=400".
func NameWith(name string, env Env) string {
	if len(env) == 0 {
		return name
	}
	return name + " " + env.String()
}
