package tune

import (
	"slices"
	"strings"
	"testing"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/profile/model"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

func collecting(live int64) *model.Collector { return &model.Collector{Share: 0.2, LiveHeap: live} }

func TestSettingsFollowTheSurvey(t *testing.T) {
	costly := model.Cost{Share: 0.1}
	needs := func(size int64) []*model.Finding {
		return []*model.Finding{{Kind: model.Stack, Goroutines: &model.Goroutines{Needed: size}}}
	}
	for _, c := range []struct {
		report *model.Report
		want   string
	}{
		{nil, "heap=8m heap=16m heap=32m heap=64m maxstack=2m,budget=256m maps=1 slices=1"},
		{&model.Report{Collector: &model.Collector{Share: 0.005}, Maps: costly}, "maps=1"},
		{&model.Report{Maps: model.Cost{Share: 0.005}}, ""},
		{&model.Report{Collector: collecting(20 << 20)}, "heap=32m heap=64m"},
		{&model.Report{Collector: collecting(1 << 30), Slices: costly}, "slices=1"},
		{&model.Report{Stacks: costly, Findings: needs(16 << 10)}, "maxstack=2m,budget=256m minstack=16k"},
		{&model.Report{Stacks: costly, Findings: needs(1 << 20)}, "maxstack=2m,budget=256m"},
	} {
		found := candidatesFor(c.report, nil, nil)
		tried := slices.Concat(found.heaps, slices.Concat(found.growth...))
		if got := strings.Join(tried, " "); got != c.want {
			t.Errorf("got the settings %q, want %q", got, c.want)
		}
		if _, mistake := settings.Parse(settings.Defaults(), join(tried...)); mistake != "" {
			t.Errorf("%q: %s", tried, mistake)
		}
	}
}

func TestOnlyWhatCanChangeTheProgramIsTried(t *testing.T) {
	for want, user := range map[string]Options{
		"maxstack=2m,budget=256m":                                     {},
		"heap=16m heap=32m heap=64m maxstack=2m,budget=256m slices=1": {Base: "maps=1,heap=8MiB", Extras: "extras"},
	} {
		tried := candidatesFor(nil, nil, nil).usableWith(user)
		if got := strings.Join(tried.names(), " "); got != "GOGC=200 GOGC=400 GOGC=800 "+want {
			t.Errorf("with %+v, it tries %q, want each GOGC and %q", user, got, want)
		}
	}
}

func TestGOGCStartsFromTheUsersOwn(t *testing.T) {
	const marks = "; mark=50; mark=75"
	for _, c := range []struct {
		inherited compare.Env
		live      int64
		asked     []compare.Env
		want      string
	}{
		{nil, 100 << 20, nil, "GOGC=150; GOGC=200; GOGC=400; GOGC=800" + marks},
		{nil, 200 << 20, nil, "GOGC=150; GOGC=200; GOGC=400" + marks},
		{nil, 4 << 30, nil, "GOGC=150; GOGC=200" + marks},
		{compare.Env{"GOGC=0"}, 100 << 20, nil, "GOGC=100; GOGC=200; GOGC=400" + marks},
		{compare.Env{"GOGC=400"}, 32 << 20, nil, "GOGC=800; GOGC=1600; GOGC=3200; heap=64m" + marks},
		{compare.Env{"GOGC=1000000"}, 100 << 20, nil, "mark=50; mark=75"},
		{compare.Env{"GOGC=off", "GOMEMLIMIT=1GiB"}, 1 << 20, nil, ""},
		{nil, 4 << 30, []compare.Env{{"GOGC=200"}, {"GOGC=off", "A=b"}}, "GOGC=150; GOGC=200; GOGC=off A=b" + marks},
	} {
		tried := candidatesFor(&model.Report{Collector: collecting(c.live)}, c.inherited, c.asked)
		if got := strings.Join(tried.names(), "; "); got != c.want {
			t.Errorf("with %q and %d bytes live, it tries %q, want %q", c.inherited, c.live, got, c.want)
		}
	}
}
