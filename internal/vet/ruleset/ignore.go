package ruleset

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Ignored looks for "//presize:ignore RULE[,RULE] REASON", on a line or alone on the one above.
func Ignored(fset *token.FileSet, file *ast.File, line int, rule string) (ignored, hasReason bool) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			rules, hasReason := parse(comment.Text)
			if !slices.Contains(rules, rule) {
				continue
			}
			onLine := fset.Position(comment.Pos()).Line == line
			// A reason may go on for some lines, so it is the group that must end just above.
			above := fset.Position(group.End()).Line == line-1
			if onLine || above && standsAlone(fset, file, comment) {
				return true, hasReason
			}
		}
	}
	return false, false
}

// parse returns the rules that a comment names. It allows any case, a space after each comma,
// and a colon before the reason.
func parse(comment string) (rules []string, hasReason bool) {
	text := strings.ToLower(comment[len("//"):])
	words := strings.Fields(strings.ReplaceAll(text, ", ", ","))
	if len(words) < 2 || words[0] != "presize:ignore" {
		return nil, false
	}
	return strings.Split(strings.TrimSuffix(words[1], ":"), ","), len(words) > 2 && words[2] != "*/"
}

// standsAlone reports whether no code starts before a comment on its line.
func standsAlone(fset *token.FileSet, file *ast.File, comment *ast.Comment) bool {
	line := fset.Position(comment.Pos()).Line
	for node := range ast.Preorder(file) {
		if node.Pos() < comment.Pos() && fset.Position(node.Pos()).Line == line {
			return false
		}
	}
	return true
}
