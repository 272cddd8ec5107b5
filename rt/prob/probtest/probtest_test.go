package probtest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/rt/prob"
)

func bias(t *prob.Trace, heads []bool) float64 {
	p := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	for _, h := range heads {
		t.Require(t.Flip(p) == h)
	}
	return p
}

func exactBias(heads []bool) (prob.Exact[distuv.Beta], error) {
	d := distuv.Beta{Alpha: 1, Beta: 1}
	for _, h := range heads {
		if h {
			d.Alpha++
		} else {
			d.Beta++
		}
	}
	evidence := math.Gamma(d.Alpha) * math.Gamma(d.Beta) / math.Gamma(d.Alpha+d.Beta)
	return prob.Exact[distuv.Beta]{Dist: d, LogEvidence: math.Log(evidence)}, nil
}

// answer returns a closed form that ignores its data.
func answer[D any](dist D, evidence float64, err error) func([]bool) (prob.Exact[D], error) {
	return func([]bool) (prob.Exact[D], error) {
		return prob.Exact[D]{Dist: dist, LogEvidence: math.Log(evidence)}, err
	}
}

func TestCompare(t *testing.T) {
	type pair struct {
		High bool
		Ps   []float64
	}
	type marginals struct {
		High distuv.Bernoulli
		Ps   []distuv.Beta
	}
	both := func(t *prob.Trace, heads []bool) pair {
		p := bias(t, heads)
		return pair{p > 0.5, []float64{p, 1 - p}}
	}
	never := func(t *prob.Trace, _ []bool) float64 { t.Require(false); return 0 }
	rare := func(t *prob.Trace, _ []bool) float64 { t.Require(t.Flip(0.01)); return 0 }
	panics := func(t *prob.Trace, heads []bool) bool { t.Require(len(heads) > 5); return heads[5] }
	right, mirror, high := distuv.Beta{Alpha: 3, Beta: 2}, distuv.Beta{Alpha: 2, Beta: 3}, distuv.Bernoulli{P: 11.0 / 16}
	impossible := answer(right, 1, prob.ErrImpossible)

	for name, c := range map[string]struct {
		model, closedForm any
		want              string
		inconclusive      bool
	}{
		"right":                {bias, exactBias, "", false},
		"right parts":          {both, answer(marginals{high, []distuv.Beta{right, mirror}}, 1.0/12, nil), "", false},
		"wrong distribution":   {bias, answer(distuv.Beta{Alpha: 3, Beta: 3}, 1.0/12, nil), "whose CDF at", false},
		"wrong field":          {both, answer(marginals{distuv.Bernoulli{P: 0.5}, []distuv.Beta{right, mirror}}, 1.0/12, nil), "High is", false},
		"wrong element":        {both, answer(marginals{high, []distuv.Beta{right, right}}, 1.0/12, nil), "Ps[1] is", false},
		"wrong evidence":       {bias, answer(right, 1.0/8, nil), "the log evidence is", false},
		"NaN evidence":         {bias, answer(right, math.NaN(), nil), "the log evidence is", false},
		"falsely impossible":   {bias, impossible, "a run has met it", false},
		"model panics":         {panics, exactBias, "the closed form does not", false},
		"distribution panics":  {bias, answer(prob.Law{Family: "Zipf"}, 1.0/12, nil), "whose CDF panics", false},
		"impossible":           {never, impossible, prob.ErrImpossible.Error(), true},
		"impossible and panic": {panics, impossible, "the model panics", true},
		"no weight":            {never, exactBias, "none has any weight", true},
		"little weight":        {rare, exactBias, "they are worth", true},
		"declined":             {bias, answer(right, 1, errors.ErrUnsupported), "unsupported", true},
		"closed form panics":   {bias, func([]bool) (prob.Exact[distuv.Beta], error) { panic("no") }, "the closed form panics", true},
	} {
		t.Run(name, func(t *testing.T) {
			err := compare(c.model, c.closedForm, []reflect.Value{reflect.ValueOf([]bool{false, true, true})}, runs)
			if c.want == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
				assert.Equal(t, c.inconclusive, errors.Is(err, errInconclusive), "%v", err)
			}
		})
	}
}

// A recorder is a test whose verdict can be read.
type recorder struct {
	testing.TB
	verdict string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.verdict = "fail: " + fmt.Sprintf(format, args...)
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func (r *recorder) Skipf(format string, args ...any) {
	r.verdict = "skip: " + fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func verdict(t *testing.T, test func(testing.TB)) string {
	r, done := &recorder{t, "pass"}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r.verdict
}

func TestPosterior(t *testing.T) {
	of := func(closedForm any) string {
		return verdict(t, func(t testing.TB) { Posterior(t, bias, closedForm) })
	}
	prior := distuv.Beta{Alpha: 1, Beta: 1}
	assert.Equal(t, "pass", of(exactBias))
	assert.Regexp(t, "^fail: .*log evidence", of(answer(prior, 1, nil)))
	assert.Regexp(t, "^skip: .*probtest.Agree", of(answer(prior, 1, errors.ErrUnsupported)))
}

func TestAgree(t *testing.T) {
	of := func(closedForm any) string {
		return verdict(t, func(t testing.TB) { Agree(t, bias, closedForm, []bool{true}) })
	}
	assert.Equal(t, "pass", of(exactBias))
	assert.Regexp(t, "^fail: .*whose CDF", of(answer(distuv.Beta{Alpha: 2.1, Beta: 1}, 0.5, nil)))
	assert.Regexp(t, "^fail: .*tell nothing", of(answer(distuv.Beta{}, 1, errors.ErrUnsupported)))
}
