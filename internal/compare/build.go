package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/gocmd"
	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/process"
)

// Build builds a program into dir, by go and by presize, and returns the setup that
// compares the two. presize is the command line that stands in for "go".
func Build(ctx context.Context, presize []string, program gocmd.Program, dir string) (Setup, error) {
	stock, sized := filepath.Join(dir, "stock.exe"), filepath.Join(dir, "sized.exe")
	setup := Setup{
		Arms:      firstArms(stock, sized),
		Dir:       program.Dir,
		Args:      program.Args,
		Bench:     program.Bench,
		BenchTime: program.BenchTime,
	}
	stockGo, err := gocmd.Find()
	if err != nil {
		return setup, err
	}
	if program.Bench != "" {
		// A test runs in its package's folder.
		packageDir, err := dirOf(ctx, stockGo, program)
		if err != nil {
			return setup, err
		}
		setup.Dir = packageDir
	}
	if err := BuildOne(ctx, []string{stockGo}, program, stock); err != nil {
		return setup, err
	}
	if err := BuildOne(ctx, presize, program, sized); err != nil {
		return setup, err
	}

	_, patched, err := stamp.Read(stock)
	if errors.Is(err, os.ErrNotExist) {
		return setup, fmt.Errorf("-bench %s matches no benchmark: the package has no tests", program.Bench)
	}
	if patched {
		return setup, errors.New("the stock arm came out patched: take presize out of -toolexec and GOFLAGS to compare")
	}
	return setup, err
}

// Prebuilt returns the setup that compares two binaries as they are. The old one has
// stock's place. It also returns the new one's stamp, or nil if that is not patched.
func Prebuilt(names Names, args []string) (setup Setup, built *stamp.Stamp, err error) {
	old, _, err := inspect(names.Old)
	if err != nil {
		return setup, nil, err
	}
	latest, built, err := inspect(names.New)
	if err != nil {
		return setup, nil, err
	}
	return Setup{Arms: firstArms(old, latest), Args: args, Names: &names}, built, nil
}

// inspect makes a path absolute, so that a bare name is not looked for in $PATH.
func inspect(path string) (absolute string, built *stamp.Stamp, err error) {
	absolute, err = filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	if _, err := exec.LookPath(absolute); err != nil {
		return "", nil, fmt.Errorf("%s is not an executable: %w", path, errors.Unwrap(err))
	}
	s, patched, err := stamp.Read(absolute)
	if errors.Is(err, stamp.ErrNotGo) {
		return absolute, nil, nil // any program can be compared, even a script
	}
	if patched {
		built = &s
	}
	return absolute, built, err
}

func firstArms(stock, sized string) []Arm {
	return []Arm{
		{Name: Stock, Binary: stock},
		{Name: Control, Binary: stock},
		{Name: Presize, Binary: sized, Settings: os.Getenv("PRESIZE")},
	}
}

// BuildOne builds a program into a file. tool is go, or a command line that stands in for it.
func BuildOne(ctx context.Context, tool []string, program gocmd.Program, output string) error {
	verb := []string{"build"}
	if program.Bench != "" {
		verb = []string{"test", "-c"}
	}
	argv := slices.Concat(tool, verb, program.Flags, []string{"-o", output}, program.Packages)
	_, _, err := process.Output(ctx, program.Dir, nil, argv...)
	return err
}

// dirOf returns the folder of a program's one package.
func dirOf(ctx context.Context, stockGo string, program gocmd.Program) (string, error) {
	// go list takes every build flag of go test but this.
	flags := slices.DeleteFunc(slices.Clone(program.Flags), func(flag string) bool {
		return strings.HasPrefix(flag, "-vet=")
	})
	argv := slices.Concat([]string{stockGo, "list", "-f", "{{.Dir}}"}, flags, program.Packages)
	out, _, err := process.Output(ctx, program.Dir, nil, argv...)
	if err != nil {
		return "", err
	}
	dir := strings.TrimSpace(out)
	if dir == "" || strings.Contains(dir, "\n") {
		return "", errors.New("compare takes the benchmarks of one package at a time")
	}
	return dir, nil
}
