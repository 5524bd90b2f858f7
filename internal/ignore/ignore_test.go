package ignore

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
	return On(fset, file, 4, "reserve")
}

func TestOn(t *testing.T) {
	for source, want := range map[string][2]bool{
		"\n\nvar a int //presize:ignore reserve it is rare":               {true, true},
		"\r\n// Presize:Ignore  copyloop, RESERVE: rare\r\nvar a int\r\n": {true, true},
		"//presize:ignore reserve a reason\n// that goes on\nvar a int":   {true, true},
		"\n//presize:ignore reserve\nvar a int":                           {true, false},
		"\n\nvar a int /* presize:ignore reserve */":                      {true, false},
		"\n//presize:ignore copyloop it is rare\nvar a int":               {},
		"//presize:ignore reserve too far up\n\nvar a int":                {},
		"\nvar b int //presize:ignore reserve that line's\nvar a int":     {},
	} {
		if ignored, hasReason := on(source); [2]bool{ignored, hasReason} != want {
			t.Errorf("%q gives %v, %v", source, ignored, hasReason)
		}
	}
}

func FuzzOn(f *testing.F) {
	f.Add("\n//presize:ignore reserve rare\nvar a int")
	f.Fuzz(func(t *testing.T, source string) {
		ignored, hasReason := on(source)
		if hasReason && !ignored || ignored && !strings.Contains(strings.ToLower(strings.ReplaceAll(source, "\r", "")), "reserve") {
			t.Errorf("it gives %v, %v", ignored, hasReason)
		}
	})
}
