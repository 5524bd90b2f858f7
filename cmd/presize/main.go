// Presize builds Go programs whose goroutines start with the stack they will
// need. Run "presize help" for its commands.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/presize-dev/presize/internal/build/toolexec"
	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/render"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// The list of settings follows it.
const usage = `presize builds Go programs that take less CPU time and, on request, less memory.

Usage:
  presize [-set SETTINGS] build|install|run|test [go flags] [packages]
  presize [-set SETTINGS] go ARGS...             stand in for go, whatever the verb
  presize [-set SETTINGS] toolexec TOOL [ARGS]   for go build -toolexec and GOFLAGS
  presize [-set SETTINGS] profile [flags] run|test ...
                                                 record a run, then report on it
  presize report [-format text|json|html|pprof] [-o FILE] [-binary FILE] [-top N]
                 DIR|PROFILE|URL...              from recordings or profiles
  presize frames [-base OLD] [-max SIZE] BINARY  list the sizes of stack frames
  presize [-set SETTINGS] compare [-format text|json|html|bench] [-o FILE] [flags]
                 run PACKAGE [ARGS] | test -bench PATTERN [PACKAGE] |
                 binaries OLD NEW [ARGS]
  presize lab [-format text|json|html] [-o FILE] [-gcflags FLAGS]
                 [limits|cliffs|unwind|append|buffers|breakeven|idle|alloc]...
  presize vet [-fix|-diff] [-profile DIR|PROFILE] [-format text|json|sarif]
                 [-o FILE] [-tags TAGS] [-explain NAME] [packages]
                                                 find memory mistakes in source
  presize [-set SETTINGS] diff [FEATURE...]      the patch for those settings
  presize [-set SETTINGS] sdk DIR                write a patched copy of your Go
  presize version [-check] [BINARY]              and whether BINARY is patched
  presize help COMMAND                           its flags, and an example

SETTINGS is a list such as stacks=0,minstack=8k. The PRESIZE environment
variable overrides it, key by key, when the program starts. A feature that is
off by default is in the binary only if -set names it, with any value.
`

// A usageError is a wrong call.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func wrongCall(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	args := os.Args[1:]
	if standsInForGo(os.Args) {
		args = append([]string{"go"}, args...)
	}
	if isVetTool(args) {
		unitchecker.Main(vetToolRules(args)...)
	}
	os.Exit(exitCode(run(args, os.Stdout, os.Stderr), os.Stderr))
}

func exitCode(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*process.ExitError](err); ok {
		return exit.Code
	}
	fmt.Fprintf(stderr, "presize: %s\n", render.Plain(err.Error()))
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		for _, line := range failure.LastLines() {
			fmt.Fprintf(stderr, "    %s\n", render.Plain(line))
		}
	}
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(stderr, "Run 'presize help' for usage.")
		return 2
	}
	return 1
}

func run(args []string, stdout, stderr io.Writer) error {
	args, err := toolexec.ExpandArgs(args)
	if err != nil {
		return err
	}

	var set settingsFlag
	flags := newFlagSet()
	flags.Var(&set, "set", "")
	dir := flags.String("C", "", "") // go takes it on either side of the verb
	showVersion := flags.Bool("version", false, "")
	err = cmp.Or(parse(flags, args), set.check("-set"))
	switch {
	case errors.Is(err, flag.ErrHelp):
		return runHelp(nil, stdout)
	case err != nil:
		return err
	case *showVersion:
		return printVersion(nil, stdout)
	case flags.NArg() == 0:
		return wrongCall("no command given")
	}
	if *dir != "" {
		if err := os.Chdir(*dir); err != nil {
			return err
		}
	}

	verb, rest := flags.Arg(0), flags.Args()[1:]
	// go calls toolexec for every package, so a warning there would be repeated.
	baked, _ := settings.Parse(settings.Defaults(), set.String())
	if warning := baked.Warning(); warning != "" && verb != "toolexec" {
		fmt.Fprintln(stderr, "presize:", warning)
	}
	err = runCommand(verb, rest, set, stdout, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return runHelp([]string{verb}, stdout)
	}
	return err
}

func runCommand(verb string, rest []string, set settingsFlag, stdout, stderr io.Writer) error {
	// What follows a verb of go's is all go's, -h included.
	isOwn := verb != "go" && !slices.Contains(buildVerbs, verb)
	if isOwn && len(rest) > 0 && slices.Contains([]string{"-h", "--h", "-help", "--help"}, rest[0]) {
		return flag.ErrHelp
	}
	switch verb {
	case "build", "install", "run", "test":
		return runBuild(verb, rest, set)
	case "go":
		return runGo(rest, set)
	case "toolexec":
		if len(rest) == 0 {
			return wrongCall("toolexec is for go to call: go build -toolexec='presize toolexec'")
		}
		return hookFor(set, stdout).Run(rest)
	case "profile":
		return runProfile(rest, set, stdout, stderr)
	case "report":
		return runReport(rest, stdout, stderr)
	case "frames":
		return runFrames(rest, stdout, stderr)
	case "compare":
		return runCompare(rest, set, stdout, stderr)
	case "lab":
		return runLab(rest, stdout, stderr)
	case "vet":
		return runVet(rest, stdout, stderr)
	case "diff":
		return runDiff(rest, set, stdout)
	case "sdk":
		return runSDK(rest, set, stdout, stderr)
	case "version":
		return printVersion(rest, stdout)
	case "help":
		return runHelp(rest, stdout)
	default:
		return unknownCommand(verb)
	}
}
