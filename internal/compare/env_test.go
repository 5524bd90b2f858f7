package compare

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var goodEnvs = map[string]Env{
	"GOGC=400":                     {"GOGC=400"},
	" GOGC=off  GOMEMLIMIT=1GiB ":  {"GOGC=off", "GOMEMLIMIT=1GiB"},
	"GOGC=-1 GOMEMLIMIT=off":       {"GOGC=-1", "GOMEMLIMIT=off"},
	"GOMEMLIMIT=8388607TiB":        {"GOMEMLIMIT=8388607TiB"},
	"GODEBUG=gctrace=1,madv=0 e=":  {"GODEBUG=gctrace=1,madv=0", "e="},
	`A="it's $HOME" B='~;*' C=\"é`: {"A=it's $HOME", "B=~;*", `C="é`},
}

var badEnvs = map[string]string{
	"":                         "has no variable",
	"GOGC":                     `"GOGC" has no '='`,
	"GOGC = 400":               `"GOGC" has no '='`,
	"=400":                     "has no name",
	"A-B=1":                    "can't name a variable",
	"A='b":                     "a quote is left open",
	"A=\x1b[2J":                "can't be printed",
	"A=\xff":                   "can't be printed",
	"GOGC=400 PRESIZE=off":     "use -set",
	"PORT=80":                  "compare sets PORT itself",
	"gogc=400":                 "would ignore gogc: write GOGC",
	"GOGC=":                    "would ignore GOGC=:",
	"GOGC=400%":                "would ignore GOGC=400%",
	"GOGC=OFF":                 "would ignore GOGC=OFF",
	"GOGC=2147483648":          "would ignore GOGC=2147483648",
	"GOGC=off,GOMEMLIMIT=1GiB": "put a space between variables",
	"GOMEMLIMIT=":              "would ignore an empty GOMEMLIMIT",
	"GOMEMLIMIT=1GB":           "would die of GOMEMLIMIT=1GB",
	"GOMEMLIMIT=1.5GiB":        "would die of",
	"GOMEMLIMIT=8388608TiB":    "would die of",
	"GOGC=200 GOGC=400":        "GOGC is set twice",
}

func TestParseEnv(t *testing.T) {
	for text, want := range goodEnvs {
		if got, err := ParseEnv(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q reads as %q, with the error %v, want %q", text, []string(got), err, []string(want))
		}
	}
	for text, want := range badEnvs {
		if _, err := ParseEnv(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %q", text, err, want)
		}
	}
}

func TestAShellReadsAnEnvAsItIsWritten(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	for _, env := range goodEnvs {
		out, err := exec.Command("sh", "-c", "export "+env.String()+"; env").Output()
		for _, variable := range env {
			if !slices.Contains(strings.Split(string(out), "\n"), variable) {
				t.Errorf("export %v does not set %q (error: %v)", env, variable, err)
			}
		}
	}
}

func FuzzParseEnv(f *testing.F) {
	for text := range goodEnvs {
		f.Add(text)
	}
	for text := range badEnvs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		env, err := ParseEnv(text)
		if err != nil {
			return
		}
		if again, err := ParseEnv(env.String()); err != nil || !slices.Equal(again, env) {
			t.Errorf("%q is written as %s, which reads as %q, with the error %v", text, env, []string(again), err)
		}
	})
}

func TestOnlyWhatGoHeedsIsInherited(t *testing.T) {
	t.Setenv("GOGC", "lots")
	t.Setenv("GOMEMLIMIT", "1GiB")
	if got := InheritedEnv().String(); got != "GOMEMLIMIT=1GiB" {
		t.Errorf("got %s, want only the limit", got)
	}
}
