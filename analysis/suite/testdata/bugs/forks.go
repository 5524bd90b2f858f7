package bugs

import (
	"slices"
	"strings"
)

type tree struct {
	name        string
	children    []*tree
	left, right *tree
	path        []string
}

func label(root *tree) {
	var visit func(t *tree, path []string)
	visit = func(t *tree, path []string) {
		t.path = path
		below := append(path, t.name) // want `appends to path may share its spare room, and overwrite what line 18 keeps`
		for _, child := range t.children {
			visit(child, below)
		}
	}
	visit(root, nil)
}

func (t *tree) leaves(path []string, found *[][]string) {
	path = append(path, t.name) // want `appends to path`
	if t.left == nil {
		*found = append(*found, path)
		return
	}
	t.left.leaves(path, found)
	t.right.leaves(path, found)
}

func (t *tree) paths(path []string) (all [][]string) {
	if len(t.children) == 0 {
		return [][]string{path}
	}
	for _, child := range t.children {
		all = append(all, child.paths(append(path, child.name))...) // want `appends to path`
	}
	return all
}

type checker struct{ problems []problem }

type problem struct{ at []string }

func newProblem(at []string) problem { return problem{at} }

func (c *checker) checkTree(t *tree, path []string) {
	if t.name == "" {
		c.problems = append(c.problems, newProblem(path))
	}
	c.checkChildren(t, path)
}

func (c *checker) checkChildren(t *tree, path []string) {
	for _, child := range t.children {
		c.checkTree(child, append(path, child.name)) // want `appends to path`
	}
}

func product(prefixes [][]int, digits []int) (next [][]int) {
	for _, prefix := range prefixes {
		for _, digit := range digits {
			next = append(next, append(prefix, digit)) // want `appends to prefix`
		}
	}
	return next
}

func Keys(prefix []byte, names []string) map[string][]byte {
	keys := map[string][]byte{}
	for _, name := range names { // want `keys grows`
		keys[name] = append(prefix, name...) // want `appends to prefix`
	}
	return keys
}

type text struct{ bytes []byte }

func (t *text) add(s string) { t.bytes = append(t.bytes, s...) }

type logger struct {
	prefix text
	tags   []string
	shared *text
}

func (l logger) Prefixed(s string) *logger {
	l.prefix.add(s) // want `l is a copy, so this append to l.prefix.bytes may overwrite another copy's`
	return &l
}

func (l *logger) Tagged(tag string) *logger {
	child := *l
	child.tags = append(child.tags, tag) // want `this append to child.tags`
	return &child
}

type Filter struct{ terms []string }

func (f Filter) Where(term string) Filter {
	f.terms = append(f.terms, term) // want `this append to f.terms`
	return f
}

func (l *logger) shallow() *logger {
	c := *l
	return &c
}

func (l *logger) Named(name string) *logger {
	child := l.shallow()
	child.tags = append(child.tags, name) // want `this append to child.tags`
	return child
}

func (l *logger) Labelled(label string) *logger {
	return &logger{tags: append(l.tags, label)} // want `each call appends to the same l.tags`
}

func (l *logger) Marked(mark string) *logger {
	child := new(logger)
	*child = *l
	child.prefix.add(mark)            // want `this append to child.prefix.bytes`
	child.tags = append(l.tags, mark) // want `each call appends to the same l.tags`
	return child
}

func Commands(common []string) (build, test []string) {
	build = append(common, "build")
	test = append(common, "test") // want `appends to common`
	return build, test
}

// The rest are near misses.

func (t *tree) copiedPaths(path []string, found *[][]string, names map[string]bool) {
	path = append(path, t.name)
	*found = append(*found, slices.Clone(path), append([]string(nil), path...))
	names[strings.Join(path, "/")] = true
	for _, child := range t.children {
		child.copiedPaths(path, found, names)
	}
}

func (t *tree) clippedPaths(path []string) {
	t.path = path
	path = slices.Clip(path)
	for _, child := range t.children {
		child.clippedPaths(append(path, child.name))
	}
}

func (t *tree) find(name string, path []string) []string {
	if t.name == name {
		return path
	}
	for _, child := range t.children {
		if found := child.find(name, append(path, child.name)); found != nil {
			return found
		}
	}
	return nil
}

func (t *tree) labelLeftmost(path []string) {
	t.path = path
	if t.left != nil {
		t.left.labelLeftmost(append(path, t.name))
	}
}

func (p *problem) track(t *tree, path []string) {
	p.at = path
	for _, child := range t.children {
		p.track(child, append(path, child.name))
	}
}

func fromAFullSlice(names []string, commands [][]string) [][]string {
	common := []string{"go", "build"}
	for _, name := range names {
		commands = append(commands, append(common, name))
	}
	return commands
}

func (l logger) clipped(s string) *logger {
	l.prefix.bytes = slices.Clip(l.prefix.bytes)
	l.prefix.add(s)
	l.shared.add(s)
	return &l
}

func (l *logger) detach() { l.tags = slices.Clone(l.tags) }

func (l logger) detached(tag string) *logger {
	l.detach()
	l.tags = append(l.tags, tag)
	return &l
}

func applyTag(l logger, tag string) logger {
	l.tags = append(l.tags, tag)
	return l
}

func (l *logger) inPlace(tag string) *logger {
	l.tags = append(l.tags, tag)
	return l
}

func (l *logger) deep() *logger {
	c := *l
	c.tags = slices.Clone(l.tags)
	return &c
}

func (l *logger) Deep(tag string) *logger {
	child := l.deep()
	child.tags = append(child.tags, tag)
	return child
}

func OneAfterTheOther(common []string, run func([]string)) {
	command := append(common, "build")
	run(command)
	command = append(common, "test")
	run(command)
}

func (l logger) Entered(tag string) logger {
	l.tags = append(l.tags, tag)
	return l
}

func (l *logger) Doubled() *logger {
	c := *l
	c.tags = append(c.tags, l.tags...)
	return &c
}

func (l *logger) freeze() { l.tags = slices.Clip(l.tags) }

func (l *logger) Frozen(tag string) *logger {
	l.freeze()
	return &logger{tags: append(l.tags, tag)}
}

func firstPath(root *tree, name string) (found [][]string) {
	var search func(t *tree, path []string)
	search = func(t *tree, path []string) {
		if len(found) > 0 {
			return
		}
		if t.name == name {
			found = append(found, path)
		}
		for _, child := range t.children {
			search(child, append(path, child.name))
		}
	}
	search(root, nil)
	return found
}
