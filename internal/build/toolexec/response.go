package toolexec

import (
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/process"
)

// Windows limits a command line to 32 KB, so go hands its tools longer ones in a
// response file, named by an argument "@file". It does so only for programs
// that have a tool's name, which is why Alias exists.

const longestCommandLine = 30 << 10

var readsResponseFiles = []string{"asm", "cgo", "compile", "cover", "link"}

// A dialect is a way to write the arguments in a response file.
type dialect int

const (
	linePerArg dialect = iota // up to Go 1.26: \n and \\ are escapes
	quotedArgs                // from Go 1.27: also, words with spaces are in double quotes
)

// toolDialect returns the dialect of the go command that called the hook.
func toolDialect() dialect {
	release, _, _ := strings.Cut(os.Getenv("GOVERSION"), " ")
	if version.Compare(version.Lang(release), "go1.27") >= 0 {
		return quotedArgs
	}
	return linePerArg
}

// ExpandArgs returns the arguments of this process, read from a response file
// if go has put them in one.
func ExpandArgs(args []string) ([]string, error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return args, nil
	}
	text, err := os.ReadFile(args[0][1:])
	if err != nil {
		return nil, fmt.Errorf("reading a response file: %w", err)
	}
	return toolDialect().decode(string(text)), nil
}

func (d dialect) encode(args []string) string {
	escape, quote := strings.NewReplacer(`\`, `\\`, "\n", `\n`), ""
	if d == quotedArgs {
		escape, quote = strings.NewReplacer(`\`, `\\`, `"`, `\"`), `"`
	}
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(quote + escape.Replace(arg) + quote + "\n")
	}
	return text.String()
}

// decode reads what go writes, which is always one argument to a line.
func (d dialect) decode(text string) (args []string) {
	var arg []byte
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			c = text[i]
			if c == 'n' && d == linePerArg {
				c = '\n'
			}
			arg = append(arg, c)
		case c == '"' && d == quotedArgs:
			inQuotes = !inQuotes
		case c == '\n' && !inQuotes:
			args, arg = append(args, string(arg)), nil
		default:
			arg = append(arg, c)
		}
	}
	if len(arg) > 0 {
		args = append(args, string(arg))
	}
	return args
}

// tooLong reports whether go would have used a response file for this call.
func (c call) tooLong() bool {
	name := toolName(c.tool)
	readsOne := slices.Contains(readsResponseFiles, name) || name == "pack" && toolDialect() == quotedArgs
	return len(c.chain) == 0 && readsOne && len(strings.Join(c.args, " ")) > longestCommandLine
}

func (c call) run(stdout io.Writer) (err error) {
	if !c.tooLong() {
		return process.Run(slices.Concat(c.chain, []string{c.tool}, c.args), stdout)
	}
	file, err := os.CreateTemp("", "presize-args")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Remove(file.Name())) }()
	_, err = file.WriteString(toolDialect().encode(c.args))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return process.Run([]string{c.tool, "@" + file.Name()}, stdout)
}
