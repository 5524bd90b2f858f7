package settings

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	m.Run()
}

func TestParse(t *testing.T) {
	base := Settings{Stacks: true, MinStack: 4096, MaxStack: 1 << 18, Budget: 1 << 26}
	for text, change := range map[string]func(*Settings){
		"":                          func(*Settings) {},
		" , ,\r\n":                  func(*Settings) {},
		"minstack=,budget=,off=":    func(*Settings) {},
		"off":                       func(s *Settings) { s.Off = true },
		"OFF=1,off=0":               func(*Settings) {},
		" Stacks = 0\r\n":           func(s *Settings) { s.Stacks = false },
		"minstack=0":                func(s *Settings) { s.MinStack = 0 },
		"minstack=1k,minstack=8192": func(s *Settings) { s.MinStack = 8192 },
		"maxstack=1 gib":            func(s *Settings) { s.MaxStack = 1 << 30 },
		"trace=1,record=x,record=1": func(s *Settings) { s.Trace, s.Record = true, true },
		"Record= /My Dir/a=b ":      func(s *Settings) { s.Record, s.RecordDir = true, "/My Dir/a=b" },
		"Maps=1,slices=1, shake=1":  func(s *Settings) { s.Maps, s.Slices, s.Shake = true, true, true },
		"seed=0,seed=":              func(s *Settings) { s.SeedGiven = true },
		"seed=18446744073709551615": func(s *Settings) { s.Seed, s.SeedGiven = 1<<64-1, true },
		"PoolExempt= a/b.(*T).F:c ": func(s *Settings) { s.PoolExempt = "a/b.(*T).F:c" },
		"Mark = 90 %":               func(s *Settings) { s.Mark = 90 },
		"budget=0":                  func(s *Settings) { s.Budget, s.BudgetGiven = 0, true },
	} {
		want := base
		change(&want)
		if got, mistake := Parse(base, text); got != want || mistake != "" {
			t.Errorf("Parse(%q) = %+v, %q; want %+v", text, got, mistake, want)
		}
	}
}

func TestOffWins(t *testing.T) {
	for text, want := range map[string]bool{
		"0": true, "false": true, " FALSE\r\n": true, "off=true": true, "off=on": true,
		"off,budgte=1m": true, "budgte=1m,off": true, "budget=lots, Off = 1": true, "0,stack=1": true,
		"off budget=1m": true, "budget=1m;off": true, `"off"`: true, "off=ture": true, "off=,off,x": true,

		"1": false, "true": false, "on": false, "off=false": false, "off=off": false, "off,off=0,budgte=1m": false,
		"stacks=off,budgte=1m": false, "stacks = off,budgte=1m": false, "offf": false, "budget=0,x": false,
	} {
		if got, _ := Parse(Defaults(), text); got.Off != want {
			t.Errorf("after %q, off is %v", text, got.Off)
		}
	}
}

func TestAMistakeDiscardsOnlyItsOwnItem(t *testing.T) {
	want, _ := Parse(Defaults(), "alloc=0,minstack=8k")
	for _, text := range []string{
		"alloc=0,budgte=1m,minstack=8k", "budget=lots,alloc=0,minstack=8k", "alloc=0,minstack=8k,minstack=33m,stacks",
	} {
		if got, mistake := Parse(Defaults(), text); got != want || mistake == "" {
			t.Errorf("Parse(%q) = %+v, %q; want %+v and a mistake", text, got, mistake, want)
		}
	}
	if _, mistake := Parse(Defaults(), "stacks=2,pakc=1"); !strings.HasSuffix(mistake, `; also "pakc=1"`) {
		t.Errorf("the second mistake is not named in %s", mistake)
	}
	if _, mistake := Parse(Defaults(), strings.Repeat("x,", 10000)); len(mistake) > 2*longestMistake {
		t.Errorf("the mistake has %d bytes", len(mistake))
	}
}

func TestWhatIsNotBuiltInIsTurnedOff(t *testing.T) {
	for _, c := range []struct{ set, running, missing string }{
		{"", "pack=0,alloc=0,minstack=8k,seed=1,announce=1", ""},
		{"budget=1m", "alloc=0,trim=1,heap=8m", "heap=8MiB,trim=1"},
		{"", "pack=1,mark=75,off", ""},
		{"", "mark=25", ""},
		{"", "mark=75", "mark=75"},
		{"", "off,record=/D", "record=/D"},
		{" Pack = 0", "pack=1,trim=1,maps=1,slices=1,heap=8m,record=1,trace=1", ""},
		{"pack=1", "buffers=1,poolcheck=1", "poolcheck=1,buffers=1"},
		{"buffers=0", "buffers=1,shake=1", "shake=1"},
		{"shake=0", "buffers=1,shake=1,poolcheck=1", ""},
	} {
		s, _ := Parse(Defaults(), c.set+","+c.running)
		got, missing := s.InEffect().Within(NamedIn(c.set))
		if missing != c.missing || got.Alloc != s.InEffect().Alloc {
			t.Errorf("%+v: %q is missing, and the rest is %v", c, missing, got)
		}
		if _, again := got.Within(NamedIn(c.set)); again != "" {
			t.Errorf("%+v: %s is still on", c, again)
		}

		allowing := Allowing(c.set, c.running)
		baked, _ := Parse(Defaults(), c.set)
		if same, _ := Parse(Defaults(), allowing); same != baked || c.missing == "" && allowing != c.set {
			t.Errorf("%+v: %q bakes in or builds in more", c, allowing)
		}
		if _, missing := s.InEffect().Within(NamedIn(allowing)); missing != "" {
			t.Errorf("%+v: %q lacks %s", c, allowing, missing)
		}
	}
}

func TestEverySwitchTakesEveryWord(t *testing.T) {
	for _, r := range new(Settings).table() {
		key := r.name
		if _, isSwitch := r.field.(*bool); !isSwitch && !takesFolder(key) {
			continue
		}
		for digit, words := range map[string][]string{"1": {"true", "ON"}, "0": {"False", "off"}} {
			want, _ := Parse(Defaults(), key+"="+digit)
			for _, word := range words {
				if got, mistake := Parse(Defaults(), key+"="+word); got != want || mistake != "" {
					t.Errorf("%s=%s gives %+v, %q; want %+v", key, word, got, mistake, want)
				}
			}
		}
	}
}

func TestWhatRulesOutPackingAndHeadroom(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "pack=1": true, "pack=1,budget=0": true, "pack=1,off": false, "stacks=0,pack=1": false,
		"pack=1,minstack=8k": false,
	} {
		if s, _ := Parse(Defaults(), text); s.InEffect().Pack != want {
			t.Errorf("with %q, pack is %v", text, !want)
		}
	}
	if s, _ := Parse(Defaults(), "heap=32m,off"); s.InEffect().Heap != 0 {
		t.Errorf("under off, heap is %d", s.InEffect().Heap)
	}
}

func TestATinyBudgetGetsAWarning(t *testing.T) {
	for text, want := range map[string]bool{
		"budget=64": true, "budget=3k": true, "budget=4k": false, "budget=0": false,
		"budget=64,off": false, "": false,
	} {
		if s, _ := Parse(Defaults(), text); (s.Warning() != "") != want {
			t.Errorf("the warning for %q is %q", text, s.Warning())
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"off,stack=0":                    `"stack=0": unknown setting`,
		"=1":                             "unknown setting",
		"stacks":                         "want KEY=VALUE",
		"stacks=yes":                     "want 0 or 1",
		"stacks=0 minstack=8k":           "want 0 or 1",
		"seed=-1":                        "want a whole number",
		"seed=18446744073709551616":      "want a whole number",
		"minstack=-8k":                   "want a whole size",
		"minstack=1.5m":                  "want a whole size",
		"minstack=k":                     "want a whole size",
		"minstack=8kk":                   "want a whole size",
		"mark=24":                        "from 25 to 90",
		"mark=91":                        "from 25 to 90",
		"mark=0":                         "from 25 to 90",
		"mark=0.75":                      "from 25 to 90",
		"minstack=33m":                   "at most 32MiB",
		"budget=18446744073709551617":    "too large",
		"budget=17179869184g":            "too large",
		"\x1b[2J\nx":                     `"\x1b[2J\x0ax"`,
		strings.Repeat("long ", 1000000): `long..."`,
	} {
		if _, mistake := Parse(Defaults(), text); !strings.Contains(mistake, want) {
			t.Errorf("Parse(%.40q) says %q, want %q", text, mistake, want)
		}
	}
}

func TestEverySpellingOfASize(t *testing.T) {
	units := map[string]uint64{
		"": 1, "B": 1, "k": 1 << 10, "KB": 1 << 10, "KiB": 1 << 10, "m": 1 << 20, "MIB": 1 << 20, "Gb": 1 << 30,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30,
	}
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Uint64Range(0, 1<<20).Draw(t, "n")
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		for unit, bytes := range units {
			if got, why := ParseSize(fmt.Sprint(n) + gap + unit); got != n*bytes || why != "" {
				t.Fatalf("%d%s is %d, %q", n, unit, got, why)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("off,stacks=0,minstack=8k,maxstack=1MiB,budget=100")
	f.Add("minstack=\n\x00,")
	f.Add("heap=3072g,pack=0,maps=0,slices=1,shake=1,seed=0,poolcheck=1,poolexempt=a:b,record=./on,trace=1")
	f.Fuzz(func(t *testing.T, text string) {
		got, mistake := Parse(Defaults(), text)
		// Only off can come of an item that is wrong.
		right := slices.DeleteFunc(strings.Split(text, ","), func(item string) bool {
			_, mistake := Parse(Defaults(), item)
			return mistake != ""
		})
		want, _ := Parse(Defaults(), strings.Join(right, ","))
		want.Off = want.Off || got.Off && mistake != ""
		if got != want {
			t.Errorf("it gives %+v, and its right items give %+v", got, want)
		}
		if strings.ContainsFunc(mistake, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("the message is not one plain line: %q", mistake)
		}
		if again, _ := Parse(got, text); again != got {
			t.Errorf("applied twice, it gives %+v, not %+v", again, got)
		}
		if tidy, _ := Parse(Defaults(), Tidy(text)); mistake == "" {
			tidy.PoolExempt = got.PoolExempt // poolcheck ignores its capitals and spaces
			if tidy != got {
				t.Errorf("tidied, it gives %+v, not %+v", tidy, got)
			}
		}
		// The line always has a budget.
		got.BudgetGiven = true
		if back, mistake := Parse(Settings{}, got.String()); back != got || mistake != "" {
			t.Errorf("%q reads back as %+v, %q; want %+v", got.String(), back, mistake, got)
		}
	})
}
