// Package golangci registers presize's source rules with golangci-lint, as the
// module plugin "presize".
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/presize-dev/presize/analysis/suite"
)

func init() {
	register.Plugin("presize", func(any) (register.LinterPlugin, error) { return plugin{}, nil })
}

type plugin struct{}

func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return suite.Source(), nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
