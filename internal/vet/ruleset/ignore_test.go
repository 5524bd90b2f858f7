package ruleset

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func on(source string) (ignored, hasReason bool) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\n"+source, parser.ParseComments)
	if err != nil {
		return false, false
	}
	return Ignored(fset, file, 4, "reserve")
}

func TestOn(t *testing.T) {
	type answer struct{ ignored, hasReason bool }
	for source, want := range map[string]answer{
		"\n\nvar a int //presize:ignore reserve it is rare":               {true, true},
		"\r\n// Presize:Ignore  copyloop, RESERVE: rare\r\nvar a int\r\n": {true, true},
		"//presize:ignore reserve a reason\n// that goes on\nvar a int":   {true, true},
		"\n//presize:ignore reserve\nvar a int":                           {true, false},
		"\n\nvar a int /* presize:ignore reserve */":                      {true, false},
		"\n//presize:ignore copyloop it is rare\nvar a int":               {},
		"//presize:ignore reserve too far up\n\nvar a int":                {},
		"\nvar b int //presize:ignore reserve that line's\nvar a int":     {},
	} {
		ignored, hasReason := on(source)
		if got := (answer{ignored, hasReason}); got != want {
			t.Errorf("%q gives %+v, want %+v", source, got, want)
		}
	}
}

func FuzzOn(f *testing.F) {
	f.Add("\n//presize:ignore reserve rare\nvar a int")
	f.Fuzz(func(t *testing.T, source string) {
		ignored, hasReason := on(source)
		if hasReason && !ignored {
			t.Error("it has a reason, and is not ignored")
		}
		// The parser drops carriage returns from comments.
		named := strings.Contains(strings.ToLower(strings.ReplaceAll(source, "\r", "")), "reserve")
		if ignored && !named {
			t.Error("it is ignored, and doesn't name the rule")
		}
	})
}
