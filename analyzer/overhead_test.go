package analyzer_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"

	"github.com/liftgen/liftgen/analyzer"
)

// BenchmarkOverhead reports the analyzer's time as a share of that of vet's own
// analyzers. Since go vet also parses and type-checks, its share there is smaller.
func BenchmarkOverhead(b *testing.B) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, "std", "golang.org/x/tools/go/...")
	require.NoError(b, err)
	took := func(analyzers ...*analysis.Analyzer) time.Duration {
		start := time.Now()
		_, err := checker.Analyze(analyzers, slices.Clone(pkgs), &checker.Options{Sequential: true})
		require.NoError(b, err)
		return time.Since(start)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		ours, theirs = ours+took(analyzer.Analyzer), theirs+took(vet.Suite...)
	}
	b.ReportMetric(100*ours.Seconds()/theirs.Seconds(), "%vet")
}
