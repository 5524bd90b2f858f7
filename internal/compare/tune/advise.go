package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/render/bytesize"
)

// An adviser puts the choices of a confirmation into words and commands.
type adviser struct {
	trial
	user      Options
	inherited compare.Env
}

// advise turns a confirmation into advice. Where that is not the defaults, it also replaces the conclusion.
func advise(r *compare.Result, finalists []option, user Options) *compare.Tuning {
	switch {
	case r.Partial != nil && r.Partial.Reason == compare.Failed:
		return &compare.Tuning{Choices: compare.NoAdvice("a run failed.")}
	case !r.Reliable:
		return &compare.Tuning{Choices: compare.NoAdvice("the run is unreliable.")}
	}
	a := adviser{trial{Comparison: r.Comparison, options: finalists}, user, r.Inherited}
	if user.isServer {
		a.options = keep(a.options, func(o option) bool { return o.mark == "" || a.keepsLatency(o) })
	}
	if user.Container != 0 {
		best, only := a.forContainer(user.Container)
		only.Memory, r.Conclusion = compare.GivenMemory, cmp.Or(a.headline(best), r.Conclusion)
		return &compare.Tuning{Choices: []compare.Choice{only}}
	}
	lean, roomy := a.choices()
	r.Conclusion = cmp.Or(a.headline(lean.best), r.Conclusion)

	first := a.explain(lean, "At stock's memory")
	second := compare.Choice{Advice: "With more memory, nothing was shown to save more CPU time."}
	if roomy != nil {
		second = a.explain(*roomy, "With more memory")
	}
	first.Memory, second.Memory = compare.StocksMemory, compare.MoreMemory
	return &compare.Tuning{Choices: []compare.Choice{first, second}}
}

// headline returns "" unless an option is presize with some change, and gains. What its variables give
// stock Go too is not presize's doing.
func (a adviser) headline(o option) string {
	cpu := a.arm(o).CPU
	if o.isStock || o.isPlain() || cpu.Outcome != compare.Lower {
		return ""
	}
	if len(o.env) == 0 {
		return fmt.Sprintf("With %s, presize uses %.0f%% less CPU time than stock Go.", changes(o), 100-100*cpu.Ratio)
	}
	alike := option{isStock: true, env: o.env}
	return fmt.Sprintf("%v alone takes stock Go to %.2f of its CPU time. With the same, %s takes %.2f of that, "+
		"and so %.2f in all.", o.env, a.arm(alike).CPU.Ratio, strings.TrimSpace("presize "+o.settings()),
		a.ratio(o, alike, compare.CPU).Ratio, cpu.Ratio)
}

func (a adviser) explain(c choice, opening string) compare.Choice {
	if c.inDoubt && c.best.isPlain() {
		const doubt = "nothing can be advised: the result is inconclusive. Try more -rounds."
		return compare.Choice{Advice: opening + ", " + doubt}
	}
	env := c.best.env.Over(a.inherited)
	sentences := []string{opening + ", " + a.whatToUse(c.best), a.otherBuild(c)}
	if needsShake(c.best) {
		sentences = append(sentences,
			"A program can see slices=1, so build with it only if your tests pass under shake.")
	}
	if len(env) > 0 {
		sentences = append(sentences, "Set the variables where the program runs.")
	}
	bestStock := c.bestStock.name()
	if c.stockIsTooLarge {
		bestStock = ""
	}
	return compare.Choice{
		Advice:    strings.Join(sentences, " "),
		Arm:       c.best.name(),
		BestStock: bestStock,
		Command:   a.command(c.best),
		Env:       env,
	}
}

func (a adviser) whatToUse(o option) string {
	switch {
	case o.isStock && o.isPlain():
		return "keep stock Go as it is."
	case o.isStock:
		return fmt.Sprintf("use stock Go with %s. It takes %s.", changes(o), a.cost(o))
	case o.isPlain() && a.user.Base != "":
		return fmt.Sprintf("use presize with the settings that you have. It takes %s.", a.cost(o))
	case o.isPlain():
		return fmt.Sprintf("use presize with its defaults. It takes %s.", a.cost(o))
	default:
		return fmt.Sprintf("use presize with %s. It takes %s.", changes(o), a.cost(o))
	}
}

// otherBuild says how the build that was not chosen does in the same memory.
func (a adviser) otherBuild(c choice) string {
	switch {
	case c.stockIsTooLarge:
		return "Stock Go did not fit."
	case c.inDoubt:
		return "Whether presize would add to that is inconclusive."
	case c.best.isStock:
		return "presize doesn't help this program there."
	case c.bestStock.isPlain():
		return "The best that stock Go can do there is to stay as it is."
	default:
		return fmt.Sprintf("The best that stock Go can do there is %s, which takes %s.",
			changes(c.bestStock), a.cost(c.bestStock))
	}
}

// changes names what an option adds to its build.
func changes(o option) string {
	return strings.Join(keep([]string{o.settings(), o.env.String()}, func(s string) bool { return s != "" }), " and ")
}

// cost says what an option takes, against stock.
func (a adviser) cost(o option) string {
	arm := a.arm(o)
	text := fmt.Sprintf("%.2f of stock's CPU time (%.2f to %.2f)", arm.CPU.Ratio, arm.CPU.Low, arm.CPU.High)
	if arm.Memory == nil {
		return text
	}
	peak := bytesize.Format(int64(arm.Memory.Ratio * a.Stock().Memory.Median))
	return text + fmt.Sprintf(" and %.2f of its peak memory (%s)", arm.Memory.Ratio, peak)
}

func needsShake(o option) bool { return slices.Contains(strings.Split(o.growth, ","), learnSlices) }

// command returns the line that builds an option. Its variables are not in that line,
// where they would reach only the compiler.
func (a adviser) command(o option) string {
	var inFolder []string
	if dir := a.user.Program.Dir; dir != "" {
		inFolder = []string{"-C", dir}
	}
	line := func(tool []string, args ...string) string {
		return shellquote.Join(slices.Concat(tool, inFolder, args)...)
	}
	target := slices.Concat(a.user.Program.Flags, a.user.Program.Packages)
	if o.isStock {
		return line([]string{"go", "build"}, target...)
	}
	build := line(presizeWith(join(a.user.Base, o.settings()), "build"), target...)
	if needsShake(o) {
		return line(presizeWith("shake=1", "test"), "./...") + " && " + build
	}
	return build
}

func presizeWith(settings, verb string) []string {
	if settings == "" {
		return []string{"presize", verb}
	}
	return []string{"presize", "-set", settings, verb}
}
