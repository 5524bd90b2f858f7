package golangci

import (
	"slices"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

func runs(t *testing.T, settings any, name string) bool {
	t.Helper()
	newPlugin, err := register.GetPlugin("presize")
	if err != nil {
		t.Fatal(err)
	}
	plugin, err := newPlugin(settings)
	if err != nil {
		t.Fatal(err)
	}
	rules, err := plugin.BuildAnalyzers()
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(rules, func(rule *analysis.Analyzer) bool { return rule.Name == name })
}

func TestAnOptInRuleRunsOnlyIfItIsEnabled(t *testing.T) {
	if !runs(t, nil, "useafterput") || runs(t, nil, "sharedappend") {
		t.Error("with no settings, useafterput should run, and sharedappend should not")
	}
	settings := map[string]any{"enable": []any{"sharedappend"}}
	if !runs(t, settings, "useafterput") || !runs(t, settings, "sharedappend") {
		t.Error("with sharedappend enabled, both it and useafterput should run")
	}
}
