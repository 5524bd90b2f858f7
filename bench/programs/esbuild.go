package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	// With a single entry point esbuild turns the collector off, and no arm could differ in it.
	entryPoints = 4

	modulesEach = 150 // for each entry point
	classesEach = 12  // in each module

	// The arguments are the class's number, and three constants.
	typeScriptClass = `
interface Entry%[1]d { id: number; label: string; tags?: string[] }

class Store%[1]d<T extends Entry%[1]d> {
	private entries = new Map<number, T>();
	constructor(readonly limit: number = %[2]d) {}

	add(entry: T): this {
		if (this.entries.size >= this.limit) throw new RangeError("no room for " + entry.label);
		this.entries.set(entry.id, { ...entry, tags: entry.tags?.filter(tag => tag.length > %[3]d) ?? [] });
		return this;
	}

	score(): number {
		let total = 0;
		for (const [id, { label, tags }] of this.entries) {
			total += id %% 2 === 0 ? label.length * %[4]d : (tags?.length ?? 0);
		}
		return total;
	}
}
parts.push(id => new Store%[1]d().add({ id, label: "entry %[4]d" }).score());
`
)

// prepareEsbuild writes a TypeScript project. Each entry point is the root of a tree of imports.
func prepareEsbuild(s *site) ([]string, error) {
	args := []string{"--bundle", "--minify", "--sourcemap", "--log-level=warning", "--outdir=" + outputPath}
	r := rand.New(rand.NewPCG(2, 2))
	for app := range entryPoints {
		for module := range modulesEach {
			if err := s.write(fmt.Sprintf("app%d/m%d.ts", app, module), typeScriptModule(r, module)); err != nil {
				return nil, err
			}
		}
		entry := fmt.Sprintf("app%d.ts", app)
		text := fmt.Sprintf("import { run } from './app%d/m0';\nconsole.log(run(1));\n", app)
		if err := s.write(entry, text); err != nil {
			return nil, err
		}
		args = append(args, entry)
	}
	return args, nil
}

// typeScriptModule uses all that it declares and imports, so that the bundler can drop nothing.
func typeScriptModule(r *rand.Rand, module int) string {
	const imports = 3
	var text strings.Builder
	text.WriteString("const parts: ((id: number) => number)[] = [];\n")
	for child := imports*module + 1; child <= imports*(module+1) && child < modulesEach; child++ {
		fmt.Fprintf(&text, "import { run as run%[1]d } from './m%[1]d';\nparts.push(run%[1]d);\n", child)
	}
	for class := range classesEach {
		fmt.Fprintf(&text, typeScriptClass, class, 1+r.IntN(1000), r.IntN(8), r.IntN(100000))
	}
	text.WriteString("\nexport const run = (id: number) => parts.reduce((sum, part) => sum + part(id), 0);\n")
	return text.String()
}
