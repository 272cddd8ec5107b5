package golangci

import (
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSettings(t *testing.T) {
	newPlugin, err := register.GetPlugin("liftgen")
	require.NoError(t, err)

	p, err := newPlugin(map[string]bool{"liftable": true})
	require.NoError(t, err)
	analyzers, err := p.BuildAnalyzers()
	require.NoError(t, err)
	assert.Equal(t, "true", analyzers[0].Flags.Lookup("liftable").Value.String())

	_, err = newPlugin(map[string]bool{"liftible": true})
	assert.ErrorContains(t, err, "liftible")
}
