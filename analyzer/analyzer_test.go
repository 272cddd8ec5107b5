package analyzer_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/liftgen/liftgen/analyzer"
)

func testdata(t *testing.T) string {
	dir, err := filepath.Abs("../testdata/analyzer")
	require.NoError(t, err)
	return dir
}

func TestRefusals(t *testing.T) {
	results := analysistest.Run(t, testdata(t), analyzer.Analyzer, "./refusals")
	first := results[0].Action.Diagnostics[0]
	assert.Equal(t, "effect", first.Category)
	require.Len(t, first.Related, 2)
	assert.Equal(t, "in the loop for range n", first.Related[0].Message)
	assert.Equal(t, "through this call of counted", first.Related[1].Message)
}

func TestDirectives(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, testdata(t), analyzer.Analyzer, "./directives")
}

func TestLint(t *testing.T) {
	analysistest.Run(t, testdata(t), analyzer.Analyzer, "./lint")
}

func TestLiftable(t *testing.T) {
	analysistest.Run(t, testdata(t), analyzer.New(true), "./liftable")
}
