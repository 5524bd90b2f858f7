package main

import (
	"context"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/presize-dev/presize/e2e"
	"github.com/presize-dev/presize/internal/process"
)

// buildRuntimes compiles what most tests import, which builds that ran side by side would each compile.
func (r runner) buildRuntimes(ctx context.Context) error {
	for a := range armCount {
		argv := append(a.command(r.presize), "build", "testing")
		if _, _, err := process.Output(ctx, r.cache, a.buildEnvironment(), argv...); err != nil {
			return err
		}
	}
	return nil
}

// build makes a package's test binary for each arm.
func (r runner) build(ctx context.Context, res *result) error {
	for a := range armCount {
		binary := r.binary(res.pkg, a)
		argv := append(a.command(r.presize), "test", "-c", "-vet=off", a.linkerFlag(), "-o", binary)
		if _, _, err := process.Output(ctx, r.packageDir(res.pkg), a.buildEnvironment(), argv...); err != nil {
			return err
		}
		built, err := r.armOf(ctx, binary)
		if err != nil {
			return err
		}
		if built != a {
			return fmt.Errorf("%s should be a %v build, but is a %v one", binary, a, built)
		}
	}
	return nil
}

// armOf tells from a binary alone how it was built. Arms that were the same by mistake
// would agree on every test.
func (r runner) armOf(ctx context.Context, binary string) (arm, error) {
	version, _, err := process.Output(ctx, "", nil, r.presize, "version", binary)
	if err != nil {
		return 0, err
	}
	if !strings.Contains(version, binary+": patched by presize") {
		return stock, nil
	}
	file, err := elf.Open(binary)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		return 0, err
	}
	// The linker silently ignores -X for a variable that the program lacks. For one that
	// it does set, it adds a symbol that holds the text.
	variable, _, _ := strings.Cut(strings.TrimPrefix(e2e.HarshFlag, "-X="), "=")
	if slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == variable+".str" }) {
		return harshest, nil
	}
	return byDefault, nil
}
