package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFitFindsTheWeightsBehindTheCounts(t *testing.T) {
	want := Counts{smokers: -0.5, friendships: -4, alike: 0.4}
	_, counts := Moments(200, want)
	got, err := fit(200, counts)
	require.NoError(t, err)
	require.InDeltaSlice(t, want[:], got[:], 1e-3)
}
