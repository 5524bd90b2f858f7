package main

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// There is a page for each command. build's is also that of install, run and test.
//
//go:embed help
var helpPages embed.FS

func commandNames() []string {
	names := slices.Clone(buildVerbs)
	pages, _ := fs.ReadDir(helpPages, "help")
	for _, page := range pages {
		names = append(names, strings.TrimSuffix(page.Name(), ".txt"))
	}
	return names
}

func runHelp(args []string, stdout io.Writer) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		_, err := io.WriteString(stdout, usage+settings.Help())
		return err
	}
	command := args[0]
	if slices.Contains(buildVerbs, command) {
		command = "build"
	}
	page, err := helpPages.ReadFile("help/" + command + ".txt")
	if err != nil {
		return unknownCommand(command)
	}
	_, err = stdout.Write(page)
	return err
}

func unknownCommand(name string) error {
	if slices.Contains(otherGoVerbs, name) {
		return wrongCall("%s is a command of go's: run presize go %[1]s, or give a build tool \"presize go\" as its go",
			name)
	}
	text := fmt.Sprintf("unknown command %q", name)
	nearest := slices.MinFunc(commandNames(), func(a, b string) int { return distance(name, a) - distance(name, b) })
	if edits := distance(name, nearest); edits <= 2 && edits < len(nearest) {
		text += ": did you mean " + nearest + "?"
	}
	return wrongCall("%s", text)
}

// distance counts the letters to add, drop or change, to turn a typed word into a command.
func distance(typed, command string) int {
	typed = strings.ToLower(typed)
	// After each letter typed, edits[n] is the distance to the command's first n letters.
	edits := make([]int, len(command)+1)
	for n := range edits {
		edits[n] = n
	}
	for i := range len(typed) {
		before := slices.Clone(edits)
		edits[0]++
		for n := 1; n <= len(command); n++ {
			changed := before[n-1]
			if typed[i] != command[n-1] {
				changed++
			}
			edits[n] = min(changed, before[n]+1, edits[n-1]+1)
		}
	}
	return edits[len(command)]
}
