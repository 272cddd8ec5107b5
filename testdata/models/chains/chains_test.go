package chains

import (
	"math"
	"testing"

	"models/check"
)

var wiggly = check.Fill(50_000, func(i int) float64 { return float64(i)/100 + 3*math.Sin(float64(i)) })

func TestTrackIsKalmansFilter(t *testing.T) {
	var x, v, xv, logEvidence float64
	xx, vv := 1.0, 0.25
	for _, y := range wiggly {
		x, xx, xv, vv = x+v, xx+2*xv+vv, xv+vv, vv+0.0625
		spread, miss := xx+4, y-x
		logEvidence += normal(0, math.Sqrt(spread)).LogProb(miss)
		x, v = x+xx/spread*miss, v+xv/spread*miss
		xx, xv, vv = xx-xx*xx/spread, xv-xx*xv/spread, vv-xv*xv/spread
	}
	got, err := Track(wiggly)
	if err != nil {
		t.Fatal(err)
	}
	check.Near(t, "the position", got.Dist.Position.Mu, x)
	check.Near(t, "the velocity", got.Dist.Velocity.Mu, v)
	check.Near(t, "its variance", got.Dist.Velocity.Variance(), vv)
	check.Near(t, "the log evidence", got.LogEvidence, logEvidence)
}

func TestRainIsTheForwardAlgorithm(t *testing.T) {
	seen := check.Fill(50_000, func(i int) bool { return i%7 < 3 })
	p, logEvidence := 0.5, 0.0
	for _, umbrella := range seen {
		p = 0.3 + 0.4*p
		wet, dry := p*0.1, (1-p)*0.8
		if umbrella {
			wet, dry = p*0.9, (1-p)*0.2
		}
		p, logEvidence = wet/(wet+dry), logEvidence+math.Log(wet+dry)
	}
	check.Of(Rain(seen)).Is(t, p, math.NaN(), logEvidence)
}

func TestSmoothEndsAsTheFilterDoes(t *testing.T) {
	all, err := Smooth(wiggly[:300])
	if err != nil {
		t.Fatal(err)
	}
	last := all.Dist[299]
	check.Of(FromRest(wiggly[:300])).Is(t, last.Mu, last.Variance(), math.NaN())
}
