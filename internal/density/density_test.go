package density

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/liftgen/liftgen/internal/algebra"
	"github.com/liftgen/liftgen/internal/term"
)

// A point gives variables their values.
type point map[*term.Term]float64

// at evaluates t, with 1 for true.
func (p point) at(t *term.Term) float64 {
	if f, ok := t.Float64(); ok {
		return f
	} else if t.Num != nil {
		f, _ := t.Num.Float64()
		return f
	}
	switch t.Op {
	case term.Const:
		return float64(t.N)
	case term.Var:
		return p[t]
	case term.Pi:
		return math.Pi
	case term.If:
		return p.at(t.Args[2-int(p.at(t.Args[0]))])
	}
	x, y := p.at(t.Args[0]), p.at(t.Args[len(t.Args)-1])
	lgamma, _ := math.Lgamma(x)
	truth := map[bool]float64{true: 1}
	switch {
	case t.Op == term.Times && y == 0:
		return 0
	case t.Op == term.Special:
		return map[string]float64{"Lgamma": lgamma, "Erfc": math.Erfc(x)}[t.Text]
	}
	value, ok := map[term.Op]float64{
		term.Add: x + y, term.Mul: x * y, term.Times: x * y, term.Quo: x / y, term.Pow: math.Pow(x, y), term.Min: min(x, y), term.Max: max(x, y),
		term.Neg: -x, term.Abs: math.Abs(x), term.Sqrt: math.Sqrt(x), term.Exp: math.Exp(x), term.Log: math.Log(x), term.Floor: math.Floor(x),
		term.Convert: x, term.Less: truth[x < y], term.LessEq: truth[x <= y], term.Eq: truth[x == y],
	}[t.Op]
	if !ok || len(t.Args) > 2 {
		panic("cannot evaluate " + t.String())
	}
	return value
}

// observe returns the statement that x came from d, in constants or in variables.
func observe(d any, x float64, constant bool) (Statement, point) {
	a, p, v := algebra.New(term.NewBuilder()), point{}, reflect.ValueOf(d)
	operand := func(name string, value float64) *term.Term {
		if constant {
			return a.Real(value)
		}
		t := a.NewVar(name, term.RealType)
		p[t] = value
		return t
	}
	args := []*term.Term{operand("x", x)}
	for field, value := range v.Fields() {
		if value.CanFloat() {
			args = append(args, operand(field.Name, value.Float()))
		}
	}
	return Of(a, a.Node(term.Observes, term.RealType, term.Attr{Text: v.Type().Name()}, args...)), p
}

var examples = []distuv.LogProber{
	distuv.Bernoulli{P: 0.3}, distuv.Beta{Alpha: 2.5, Beta: 4}, distuv.Beta{Alpha: 0.5, Beta: 0.7},
	distuv.Binomial{N: 7, P: 0.3}, distuv.Chi{K: 3.5}, distuv.ChiSquared{K: 5}, distuv.Exponential{Rate: 1.7},
	distuv.F{D1: 5, D2: 3}, distuv.Gamma{Alpha: 2.5, Beta: 3}, distuv.Gamma{Alpha: 1, Beta: 3},
	distuv.GumbelRight{Mu: -1, Beta: 2.5}, distuv.InverseGamma{Alpha: 3.5, Beta: 2}, distuv.Laplace{Mu: 0.5, Scale: 3},
	distuv.LogNormal{Mu: -0.3, Sigma: 1.5}, distuv.Normal{Mu: -1, Sigma: 2.5}, distuv.Pareto{Xm: 2, Alpha: 3.5},
	distuv.Poisson{Lambda: 2.5}, distuv.StudentsT{Mu: -1, Sigma: 2, Nu: 4.5}, distuv.Uniform{Min: -1, Max: 2},
	distuv.Weibull{K: 1.5, Lambda: 2.5},
}

var points = []float64{-3, -1, -0.25, 0, 0.1, 0.5, 0.9, 1, 2, 2.5, 7, 8, 30}

func TestEachDistributionHasAnExample(t *testing.T) {
	names := []string{term.Flip, term.IntN, term.Turns, term.TurnsBelow}
	for _, d := range examples {
		names = append(names, reflect.TypeOf(d).Name())
	}
	for name := range table {
		assert.Contains(t, names, name)
	}
}

func TestDensitiesAgreeWithGonum(t *testing.T) {
	for _, d := range examples {
		for _, x := range points {
			for _, constant := range []bool{false, true} {
				s, p := observe(d, x, constant)
				want, got := d.LogProb(x), math.Inf(-1)
				if p.at(s.Outside()) == 0 {
					got = p.at(s.Log())
				}
				if math.IsNaN(want) && x <= 0 { // gonum leaves some logarithms unguarded
					want = math.Inf(-1)
				}
				if math.IsInf(want, 0) {
					assert.Equal(t, want, got, "%#v at %v", d, x)
				} else {
					assert.InDelta(t, want, got, 1e-11, "%#v at %v", d, x)
				}
			}
		}
	}
}

func TestSurvivalAgreesWithGonum(t *testing.T) {
	for _, d := range examples {
		for _, x := range points {
			if s, p := observe(d, x, false); HasSurvival(s.t) {
				want := 1 - d.(interface{ CDF(float64) float64 }).CDF(x)
				if math.IsNaN(want) && x < 0 {
					want = 1
				}
				assert.InDelta(t, want, p.at(s.Survival()), 1e-13, "%#v at %v", d, x)
			}
		}
	}
}

func TestDegenerateCountsAreCertain(t *testing.T) {
	for d, only := range map[any]float64{
		distuv.Bernoulli{P: 0}: 0, distuv.Bernoulli{P: 1}: 1, distuv.Poisson{Lambda: 0}: 0,
		distuv.Binomial{N: 3, P: 0}: 0, distuv.Binomial{N: 3, P: 1}: 3,
	} {
		for _, x := range []float64{0, 1, only} {
			s, p := observe(d, x, false)
			require.True(t, s.IsDiscrete(), "%#v", d)
			assert.InDelta(t, map[bool]float64{true: 1}[x == only], math.Exp(p.at(s.Log())), 1e-14, "%#v at %v", d, x)
		}
	}
}

func TestParametersAreNamedAsInGonum(t *testing.T) {
	for _, d := range examples {
		s, p := observe(d, 1, false)
		v := reflect.ValueOf(d)
		for _, param := range s.Parameters()[:len(s.t.Args)-1] {
			field := v.FieldByName(strings.TrimPrefix(param.Name, v.Type().String()+"'s "))
			require.True(t, field.IsValid(), param.Name)
			assert.Equal(t, field.Float(), p.at(param.Value), param.Name)
		}
	}
}

func TestCategoricalAgreesWithGonum(t *testing.T) {
	weights := []float64{2, 0, 0.5, 7}
	for _, x := range []float64{-1, 0, 0.5, 1, 2, 3, 4} {
		a := algebra.New(term.NewBuilder())
		n := a.Int(int64(len(weights)))
		i, weight := a.Element("i", a.Population(term.Range, n)), a.Zero
		for k, w := range weights {
			weight = a.If(a.Eq(i, a.Int(int64(k))), a.Real(w), weight)
		}
		s := Of(a, a.Node(term.Observes, term.RealType, term.Attr{Text: term.Categorical}, a.Real(x), n, a.Each(i, weight)))
		got := (1 - point{}.at(s.Outside())) * math.Exp(point{}.at(s.Log()))
		assert.InDelta(t, distuv.NewCategorical(weights, nil).Prob(x), got, 1e-14, "at %v", x)
	}
}
