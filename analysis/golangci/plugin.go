// Package golangci registers presize's source rules with golangci-lint, as the
// module plugin "presize". Its setting "enable" lists the opt-in rules to run too.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/analysis/suite"
	"github.com/presize-dev/presize/internal/vet/ruleset"
)

func init() {
	register.Plugin("presize", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

type plugin struct {
	Enable []string `json:"enable"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return ruleset.Select(suite.Source(), p.Enable)
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
