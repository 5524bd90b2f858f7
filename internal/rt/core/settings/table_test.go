package settings

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualHasEachRow(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	table, _, _ := strings.Cut(string(manual), "\n## ")
	for _, cells := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|(.*?)\\|").FindAllStringSubmatch(table, -1) {
		got = append(got, strings.ReplaceAll(cells[1], `\|`, "|")+" by default: "+strings.TrimSpace(cells[2]))
	}
	for _, r := range new(Settings).table() {
		want = append(want, r.usage()+" by default: "+r.shownDefault())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the manual has\n%s\n\nand the table has\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEachFieldIsSetByOneRow(t *testing.T) {
	setters := map[string][]string{}
	for i := range new(Settings).table() {
		var s Settings
		r, value := s.table()[i], "1"
		if takesFolder(r.name) {
			value = "folder"
		} else if r.name == "mark" {
			value = "50"
		}
		if why := r.set(value); why != "" || r.value() != value {
			t.Errorf("%s=%s gives %q, %q", r.name, value, r.value(), why)
		}
		for field, value := range reflect.ValueOf(s).Fields() {
			if !value.IsZero() {
				setters[field.Name] = append(setters[field.Name], r.name)
			}
		}
	}
	for field := range reflect.TypeFor[Settings]().Fields() {
		if len(setters[field.Name]) != 1 {
			t.Errorf("%s is set by %q", field.Name, setters[field.Name])
		}
	}
}

func TestEachDefaultIsWrittenAsItIsShown(t *testing.T) {
	defaults := Defaults()
	for _, r := range defaults.table() {
		if r.value() != r.initial {
			t.Errorf("%s is %q by default, and its row says %q", r.name, r.value(), r.initial)
		}
	}
	if defaults.BudgetGiven {
		t.Error("the default budget counts as given")
	}
}

func TestTheHelpAndTheMistakeNameEachRow(t *testing.T) {
	_, mistake := Parse(Defaults(), "nothing=1")
	var names []string
	for _, r := range new(Settings).table() {
		names = append(names, r.name)
		lines := `(?m)^  ` + regexp.QuoteMeta(r.usage()) + `\s+` + regexp.QuoteMeta(meanings[r.name])
		if meanings[r.name] == "" || !regexp.MustCompile(lines).MatchString(Help()) {
			t.Errorf("the help leaves out %s", r.name)
		}
	}
	if want := `"nothing=1": unknown setting (known: ` + strings.Join(names, ", ") + ")"; mistake != want {
		t.Errorf("the mistake is %s, want %s", mistake, want)
	}
	for line := range strings.SplitSeq(Help(), "\n") {
		if len(line) > 80 {
			t.Errorf("a line of the help is too long for a terminal: %s", line)
		}
	}
}

func TestTidy(t *testing.T) {
	for list, want := range map[string]string{
		" Stacks = 0 , ,MaxStack=1 MiB": "stacks=0,maxstack=1mib",
		" OFF ,budget=":                 "off,budget=",
		"Record = /My Dir/a=b ":         "record=/My Dir/a=b",
		"poolexempt=Fmt : ü.Ü":          "poolexempt=fmt:ü.Ü",
	} {
		if got := Tidy(list); got != want {
			t.Errorf("Tidy(%q) = %q, want %q", list, got, want)
		}
	}
}
