package symbol

import "testing"

func TestTidy(t *testing.T) {
	const name, want = "gopkg.in/yaml%2ev3.(*T[go.shape.[]int]).emit", "gopkg.in/yaml.v3.(*T[...]).emit"
	if got := Tidy(name); got != want {
		t.Errorf("Tidy(%q) = %q, want %q", name, got, want)
	}
}

func TestIsStandard(t *testing.T) {
	for name, want := range map[string]bool{
		"fmt.Sprintf":                   true,
		"net/http.(*conn).serve":        true,
		"go/ast.Walk":                   true,
		"gogo":                          true,
		"type:.eq.main.T":               true,
		"slices.Sort[example.test/a.T]": true,
		"main.main":                     false,
		"myapp/db.Open":                 false,
		"go.uber.org/zap.New":           false,
	} {
		if IsStandard(name) != want {
			t.Errorf("IsStandard(%q) is not %v", name, want)
		}
	}
}
