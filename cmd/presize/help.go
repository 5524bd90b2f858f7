package main

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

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
	distance := func(command string) int { return levenshtein.ComputeDistance(strings.ToLower(name), command) }
	nearest := slices.MinFunc(commandNames(), func(a, b string) int { return distance(a) - distance(b) })
	if edits := distance(nearest); edits <= 2 && edits < len(nearest) {
		text += ": did you mean " + nearest + "?"
	}
	return wrongCall("%s", text)
}
