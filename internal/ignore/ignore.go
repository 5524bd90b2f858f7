// Package ignore reads the comment that silences one of vet's findings.
package ignore

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// On looks for "//presize:ignore NAME[,NAME] REASON", on a line or alone on the one above.
func On(fset *token.FileSet, file *ast.File, line int, name string) (ignored, hasReason bool) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			words := strings.Fields(strings.ReplaceAll(strings.ToLower(comment.Text[2:]), ", ", ","))
			if len(words) < 2 || words[0] != "presize:ignore" || !slices.Contains(strings.Split(strings.TrimSuffix(words[1], ":"), ","), name) {
				continue
			}
			if fset.Position(comment.Pos()).Line == line || fset.Position(group.End()).Line == line-1 && standsAlone(fset, file, comment) {
				return true, len(words) > 2 && words[2] != "*/"
			}
		}
	}
	return false, false
}

func standsAlone(fset *token.FileSet, file *ast.File, comment *ast.Comment) bool {
	line := fset.Position(comment.Pos()).Line
	for node := range ast.Preorder(file) {
		if node.Pos() < comment.Pos() && fset.Position(node.Pos()).Line == line {
			return false
		}
	}
	return true
}
