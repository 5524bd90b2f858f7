// Package toolexec is the hook that go calls in place of each of its tools. It
// patches the runtime on its way to the compiler, stamps what the linker
// makes, and passes all else through.
package toolexec

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

// A Hook handles one call of a tool.
type Hook struct {
	Version  string // of presize
	Settings string // to bake in
	Stdout   io.Writer
}

// guardFlag is given to the compiler in GOFLAGS, beside the hook. A tool that gives go a -toolexec of its own
// displaces the hook, and leaves nothing of presize to complain. The compiler then refuses this flag by name.
const guardFlag = "-needs-presize-hook"

// A call is the command line that go would have run.
type call struct {
	chain []string // the user's own -toolexec, if any
	tool  string
	args  []string
}

// Run runs a command line from go: a tool and its arguments, behind any other
// -toolexec program.
func (h Hook) Run(argv []string) error {
	argv = slices.DeleteFunc(argv, func(arg string) bool { return arg == guardFlag })
	c := parseCall(argv)
	name := toolName(c.tool)
	switch {
	case strings.Contains(name, "gccgo"):
		return errors.New("can't patch the runtime of gccgo: use the gc compiler, or a plain go build")
	case c.rewriter() != "":
		return fmt.Errorf("%s rewrites the runtime too, and can't share a build with presize's hook: "+
			"make a patched Go with presize sdk DIR, and run it with that first on the PATH", c.rewriter())
	case name != "compile" && name != "link":
	case slices.Contains(c.args, "-linkshared") || flagValue(c.args, "buildmode") == "shared":
		// The compiler is told too, so this stops go before it installs anything.
		return errors.New("can't patch a runtime that programs share (-buildmode=shared, -linkshared): " +
			"link statically, or use a plain go build")
	case slices.Equal(c.args, []string{"-V=full"}):
		return h.identify(c)
	case name == "link":
		return h.link(c)
	case slices.Contains(h.variant(c).Packages(), flagValue(c.args, "p")):
		// Not TOOLEXEC_IMPORTPATH, which has suffixes under go test and -pgo.
		return compilePatched(c, h.variant(c))
	}
	if c.tooLong() {
		return c.run(h.Stdout)
	}
	return process.Become(argv)
}

// parseCall finds the tool by its folder, since nothing else says where a
// chained program's arguments end.
func parseCall(argv []string) call {
	toolDir := os.Getenv("GOTOOLDIR")
	i := max(0, slices.IndexFunc(argv, func(arg string) bool {
		dir := filepath.Dir(arg)
		underGOROOT := filepath.IsAbs(arg) && strings.HasSuffix(filepath.ToSlash(filepath.Dir(dir)), "/pkg/tool")
		return dir == toolDir || underGOROOT
	}))
	return call{chain: argv[:i], tool: argv[i], args: argv[i+1:]}
}

// variant returns the patch to compile. A presize further in the chain, from GOFLAGS, finds the files
// patched already and adds its settings only when linking. So what those need is built in here.
func (h Hook) variant(c call) rt.Variant {
	lists := []string{h.Settings}
	for i, word := range c.chain[:max(slices.Index(c.chain, "toolexec"), 0)] {
		if name, value, hasValue := strings.Cut(word, "="); name == "-set" || name == "--set" {
			if !hasValue {
				value = c.chain[i+1]
			}
			lists = append(lists, value)
		}
	}
	return rt.VariantFor(strings.Join(lists, ","))
}

// rewriter returns the name of a program in the chain that builds the runtime in ways of its own, or "". Each
// also runs go again without the hook, and then takes the objects of the two builds for the same.
func (c call) rewriter() string {
	for _, word := range c.chain {
		if slices.Contains([]string{"garble", "orchestrion", "otel", "otelc"}, toolName(word)) {
			return toolName(word)
		}
	}
	return ""
}

func toolName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), ".exe")
}

// identify answers go's question for a tool's version, which is all that its
// build cache knows of the hook. The compiler's answer gets the variant, so that
// the objects of two, or of one and of stock Go, never mix. Only the linker's gets the
// settings and the rules of blame, so that changing a value recompiles nothing.
func (h Hook) identify(c call) error {
	var reply bytes.Buffer
	if err := c.run(&reply); err != nil {
		return err
	}
	words := strings.Fields(reply.String())
	if len(words) < 3 {
		return fmt.Errorf("%s gave %q for its version", c.tool, reply.String())
	}
	goos, goarch := target()
	toolchain := rt.Toolchain{GOVERSION: words[2], GOOS: goos, GOARCH: goarch, GOEXPERIMENT: os.Getenv("GOEXPERIMENT")}
	if err := toolchain.Check(); err != nil {
		return err
	}

	id, err := h.toolID(c)
	if err != nil {
		return err
	}
	// The chain may be presize again, from GOFLAGS.
	if !slices.Contains(words, id) {
		words = append(words, id)
	}
	_, err = fmt.Fprintln(h.Stdout, strings.Join(words, " "))
	return err
}

func (h Hook) toolID(c call) (string, error) {
	if toolName(c.tool) == "link" {
		s, err := h.Stamp()
		return fmt.Sprintf("presize=%.8x", sha256.Sum256([]byte(s.String()+blame.Rules.String()))), err
	}
	hash, err := h.variant(c).Hash()
	return "presize=" + hash, err
}

// Stamp has the hash of the fullest variant, whichever is built. The settings say which that is.
func (h Hook) Stamp() (stamp.Stamp, error) {
	hash, err := rt.Fullest.Hash()
	return stamp.Stamp{Version: h.Version, Patch: hash, Settings: h.Settings}, err
}

// flagIndex returns the index of the last of a tool's arguments that holds the
// value of a flag, and the part of that argument before the value.
func flagIndex(args []string, name string) (index int, prefix string) {
	for i, arg := range slices.Backward(args) {
		if strings.HasPrefix(arg, "-"+name+"=") {
			return i, "-" + name + "="
		}
		if arg == "-"+name && i+1 < len(args) {
			return i + 1, ""
		}
	}
	return -1, ""
}

func flagValue(args []string, name string) string {
	i, prefix := flagIndex(args, name)
	if i < 0 {
		return ""
	}
	return args[i][len(prefix):]
}
