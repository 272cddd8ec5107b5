package num

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// wander mostly moves k by dir, and sometimes stays, goes back or jumps.
func wander(random *rand.Rand, k, dir int64) int64 {
	if random.IntN(10) == 0 {
		return k + random.Int64N(7) - 3
	}
	return k + dir
}

// requireAsGood checks that got is exact if want is, and otherwise at most so many bits wider.
func requireAsGood(t *testing.T, r *Run, got, want Real, bits float64, about ...any) {
	t.Helper()
	limit := want.err().LogBound()
	if !want.err().isZero() {
		limit = max(limit, want.LogBound()-float64(r.Precision())) + bits
	}
	if got.err().LogBound() > limit || r.Rerun() != (got.fine() != nil) {
		t.Fatalf("%v: %v is worse than %v", about, got, want)
	}
}

func TestPowersEnclose(t *testing.T) {
	for _, prec := range []int32{0, 256} {
		r, random := atPrecision(prec), seeded()
		for range 200 {
			x, a := randomBall(r, random)
			if a.Sign() == 0 {
				continue
			}
			p, n, dir := r.Powers(x), random.Int64N(600)>>random.IntN(6)-20, 2*random.Int64N(2)-1
			for range 40 {
				n = wander(random, n, dir)
				want := oraclePow(a, n)
				requireEncloses(t, p.At(I(n)), want, "At", x, n)
				requireEncloses(t, p.AtCount(r.Between(n, n+random.Int64N(3))), want, "AtCount", x, n)
			}
		}
	}
}

func TestPowersStayNarrow(t *testing.T) {
	for prec, far := range map[int32]int64{0: 3 * maxSteps, 256: 400} {
		r := atPrecision(prec)
		for _, x := range []Real{r.Real(0.75), r.Real(-3), r.Real(0.25), r.Real(0.1), third(r), third(r).Exp()} {
			for _, dir := range []int64{1, -1} {
				p := r.Powers(x)
				for n := -dir * far; n != dir*far; n += dir {
					requireAsGood(t, r, p.At(I(n)), x.PowInt(I(n)), 16, x, n)
				}
			}
		}
	}
}

func TestPowersKeepSpecialCases(t *testing.T) {
	r := new(Run)
	end := I(math.MaxInt64)
	ns := []Int{I(2), I(1), I(0), I(-1), I(-2), I(-1), I(0), I(1), I(200), I(201), end.Sub(one), end, end.Add(one), end.Neg().Sub(one), end.Neg()}
	for _, x := range []Real{{}, unit, unit.Neg(), nan, unknown, r.Real(math.Inf(1)), r.Real(math.Inf(-1)), ulp(-3)} {
		p := r.Powers(x)
		for _, n := range ns {
			got, want := p.At(n), x.PowInt(n)
			require.True(t, got == want || got.isNaN() && want.isNaN(), "%v^%v = %v, want %v", x, n, got, want)
		}
	}
}

func TestPowersDoNotAllocate(t *testing.T) {
	require.Zero(t, testing.AllocsPerRun(5, func() {
		var r Run
		p := r.Powers(r.Real(0.3))
		for n := range int64(1000) {
			sinkReal = p.At(I(n)).Add(p.AtCount(r.Between(n, n+5)))
		}
	}))
}

func TestRealChooseSteps(t *testing.T) {
	r, random := atPrecision(0), seeded()
	for _, prec := range []int32{0, 256} { // one Run, so that the first pass leaves entries behind
		r.prec, r.meter().prec = prec, int(prec)
		sites := []struct{ n, k, dir int64 }{{9000, 4400, 1}, {9000, 4300, -1}, {120, -5, 1}, {1e6, 150, -1}}
		exact := new(Run)
		for range 200 {
			for i := range sites {
				s := &sites[i]
				s.k = wander(random, s.k, s.dir)
				n, k := I(s.n), I(s.k)
				got := r.RealChoose(n, k)
				requireEncloses(t, got, oracle().SetInt(exact.Choose(n, k).Big()), n, k)
				requireAsGood(t, r, got, atPrecision(prec).RealChoose(n, k), 16, n, k)
			}
		}
	}
}

func TestRealChooseStaysNarrow(t *testing.T) {
	const n = 5 * maxSteps
	r := new(Run)
	for k := range int64(n + 1) {
		requireAsGood(t, r, r.RealChoose(I(n), I(k)), new(Run).RealChoose(I(n), I(k)), 16, k)
	}
}

func TestFarScalesAreShared(t *testing.T) {
	var group sync.WaitGroup
	for g := range int64(4) {
		group.Go(func() {
			for i := range int64(4 * len(farScales)) {
				if exp := (g - 2) * (i + 1) << 30; scaleOf(exp).exp() != exp {
					t.Errorf("wrong scale for %d", exp)
				}
			}
		})
	}
	group.Wait()
}
