// Package golangci registers liftgen's analyzer as a module plugin of golangci-lint.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/liftgen/liftgen/analyzer"
)

func init() {
	register.Plugin("liftgen", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

// A plugin is its own settings.
type plugin struct {
	Liftable bool `json:"liftable"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{analyzer.New(p.Liftable)}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
