package compare

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

// An Env is some environment variables, each as NAME=VALUE.
type Env []string

// ParseEnv reads variables as a shell would, such as "GOGC=off GOMEMLIMIT=1GiB". It
// refuses any that would not do what it seems to, since an arm is named for them.
func ParseEnv(text string) (Env, error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, errors.New("a quote is left open, or a backslash has nothing after it")
	}
	if len(words) == 0 {
		return nil, errors.New("it has no variable: want NAME=VALUE, such as GOGC=400")
	}
	var env Env
	for _, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			return nil, fmt.Errorf("%q has no '=': want NAME=VALUE, such as GOGC=400", word)
		}
		if err := checkVariable(name, value); err != nil {
			return nil, err
		}
		if _, isSet := env.Lookup(name); isSet {
			return nil, fmt.Errorf("%s is set twice: give each value an -env of its own", name)
		}
		env = append(env, word)
	}
	return env, nil
}

// InheritedEnv returns the collector's variables that every arm gets from this process.
// It leaves out a value that Go ignores.
func InheritedEnv() (env Env) {
	for _, name := range []string{"GOGC", "GOMEMLIMIT"} {
		if value := os.Getenv(name); checkVariable(name, value) == nil {
			env = append(env, name+"="+value)
		}
	}
	return env
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func checkVariable(name, value string) error {
	upper := strings.ToUpper(name)
	switch {
	case name == "":
		return errors.New("a variable has no name before its '='")
	case !variableName.MatchString(name):
		return fmt.Errorf("%q can't name a variable: want letters, digits and '_', with no digit first", name)
	case !isPrintable(value):
		return fmt.Errorf("the value of %s has a character that can't be printed", name)
	case upper == "PRESIZE":
		return errors.New("PRESIZE has flags of its own: use -set for the presize arm, or -arm for one more")
	case name == "PORT" || name == "ADDR" || name == "PARAM":
		return fmt.Errorf("compare sets %s itself, for each run", name)
	case name != upper && (upper == "GOGC" || upper == "GOMEMLIMIT"):
		return fmt.Errorf("the runtime would ignore %s: write %s", name, upper)
	case (name == "GOGC" || name == "GOMEMLIMIT") && strings.Contains(value, "="):
		return fmt.Errorf("the value of %s is %q: put a space between variables", name, value)
	case name == "GOGC" && !isPercent(value):
		return fmt.Errorf("the runtime would ignore GOGC=%s: want a whole number, such as 400, or off", value)
	case name == "GOMEMLIMIT" && value == "":
		return errors.New("the runtime would ignore an empty GOMEMLIMIT: want a size, such as 512MiB, or off")
	case name == "GOMEMLIMIT" && !isMemoryLimit(value):
		return fmt.Errorf("a program would die of GOMEMLIMIT=%s: "+
			"want a whole number of B, KiB, MiB, GiB or TiB, such as 512MiB, or off", value)
	default:
		return nil
	}
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// isPercent follows readGOGC in the runtime.
func isPercent(value string) bool {
	_, err := strconv.ParseInt(value, 10, 32)
	return err == nil || value == "off"
}

var (
	byteCount  = regexp.MustCompile(`^(\d+)(|B|KiB|MiB|GiB|TiB)$`)
	unitShifts = map[string]uint{"KiB": 10, "MiB": 20, "GiB": 30, "TiB": 40}
)

// isMemoryLimit follows readGOMEMLIMIT in the runtime.
func isMemoryLimit(value string) bool {
	match := byteCount.FindStringSubmatch(value)
	if match == nil {
		return value == "off"
	}
	count, _ := new(big.Int).SetString(match[1], 10)
	return count.Lsh(count, unitShifts[match[2]]).IsInt64()
}

// GCPercent returns the GOGC among the variables, or Go's default. As in the runtime, a negative one is off.
func (e Env) GCPercent() int64 {
	value, _ := e.Lookup("GOGC")
	if value == "off" {
		return -1
	}
	if percent, err := strconv.ParseInt(value, 10, 32); err == nil {
		return percent
	}
	return 100
}

func (e Env) memoryLimit() (bytes float64, isSet bool) {
	value, _ := e.Lookup("GOMEMLIMIT")
	match := byteCount.FindStringSubmatch(value)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.ParseFloat(match[1], 64)
	return count * float64(uint64(1)<<unitShifts[match[2]]), true
}

// Lookup returns the value of one variable.
func (e Env) Lookup(name string) (value string, isSet bool) {
	for _, variable := range e {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// Over returns e, followed by those variables of base that it doesn't set.
func (e Env) Over(base Env) Env {
	merged := slices.Clone(e)
	for _, variable := range base {
		name, _, _ := strings.Cut(variable, "=")
		if _, isSet := e.Lookup(name); !isSet {
			merged = append(merged, variable)
		}
	}
	return merged
}

// Equal reports whether two have the same variables, in any order.
func (e Env) Equal(other Env) bool {
	return slices.Equal(slices.Sorted(slices.Values(e)), slices.Sorted(slices.Values(other)))
}

// String writes the variables as a shell reads them.
func (e Env) String() string {
	words := make([]string, len(e))
	for i, variable := range e {
		name, value, _ := strings.Cut(variable, "=")
		words[i] = name + "=" + shellquote.Join(value)
	}
	return strings.Join(words, " ")
}
