package kernel

import (
	"math"
	"slices"

	"github.com/liftgen/liftgen/rt/num"
)

// Bins describes a fold over the ways to put N individuals into M bins.
type Bins struct {
	N, M     int64
	Variants int64 // each bin also picks one of this many; zero means one
	Alike    bool  // the step ignores which bin it is called for
	Keys     []Key // one for each sum in use
}

// Occupancy is like [Sweep] for sums of products, but over the Mᴺ ways to put
// individuals into bins. Each bin contributes the weight and the increments
// that step returns for it and its load.
//
// There are N!/(k₁!k₂!…) ways to give the bins the loads k₁, k₂, …. So if a bin
// with load k contributes the bag wₖ, the result is
//
//	N! [zᴺ] ∏ f(z), over the bins, where f(z) = Σ wₖ zᵏ/k!.
//
// That is a sweep over the bins with the load as one more key, which is
// the axis. Exact series are held times N!, which keeps integers whole;
// a product of two is then divided by N! once.
func Occupancy[T num.Int | num.Rat | num.Real](r *num.Run, b Bins, step func(bin, load, variant int64) (T, Sums)) *Bag[T] {
	o := newOccupancy[T](r, b)
	o.withoutSpecial = func() *Bag[T] {
		b.Keys = []Key{{Cap: 1}}
		return Occupancy(r, b, step)
	}
	if b.M <= 0 {
		return o.bag(o.identity(1), o.load, false)
	}
	o.surveyMoves(step)
	bag := o.bag(o.plan()(), o.load, false)
	for i, e := range bag.entries {
		o.tick()
		bag.entries[i].weight = o.times(e.weight, o.owed)
	}
	return bag
}

// maxFloatFactorial is the greatest n for which a float64 holds n! exactly.
const maxFloatFactorial = 22

// rowCost is the nanoseconds to make a row of a table, and for the passes over it.
const rowCost = 300

// An occupancy holds the state of one [Occupancy].
type occupancy[T any] struct {
	Bins
	*folder[T]
	arithmetic[T]
	load    int // the key that holds it
	weights []T // of the moves, times unit/load!
	owed    T   // N!/unit

	withoutSpecial func() *Bag[T] // the same fold, wanting only 0 of its one key
	firstWeights   [2]T           // of the loads 0 and 1
	graded         bool           // whether a higher load weighs other than 1 does

	spent, held float64 // nanoseconds and bytes of the tables that every method needs
}

func newOccupancy[T num.Int | num.Rat | num.Real](r *num.Run, b Bins) *occupancy[T] {
	b.N, b.Variants = max(b.N, 0), max(b.Variants, 1)
	o := &occupancy[T]{Bins: b, arithmetic: arithmeticOf[T](r), load: len(b.Keys)}
	keys := append(slices.Clip(b.Keys), Key{Lo: b.N, Hi: b.N})
	o.folder = newFolder(&survey{r: r, keys: keys}, o.from(one), o.sum, o.prod)
	if b.M > 1 { // a single load has no use for an axis
		o.axis, o.stride = o.load, 1
	}
	return o
}

// An arithmetic is the operations of one of the number types.
type arithmetic[T any] struct {
	sum, prod  func(T, T) T
	quo        func(T, T) T // for an Int, only if there is no remainder
	pow        func(T, num.Int) T
	from       func(num.Int) T
	invertible func(T) bool // surely
	exact      bool
}

func arithmeticOf[T num.Int | num.Rat | num.Real](r *num.Run) arithmetic[T] {
	var a any
	switch any((*T)(nil)).(type) {
	case *num.Int:
		nonzero := func(x num.Int) bool { return x.Sign() != 0 }
		a = arithmetic[num.Int]{num.Int.Add, num.Int.Mul, num.Int.Quo, r.Pow, r.Track, nonzero, true}
	case *num.Rat:
		from := func(x num.Int) num.Rat { return r.Track(x).Rat() }
		nonzero := func(x num.Rat) bool { return x.Num().Sign() != 0 }
		a = arithmetic[num.Rat]{num.Rat.Add, num.Rat.Mul, num.Rat.Quo, r.RatPow, from, nonzero, true}
	case *num.Real:
		nonzero := func(x num.Real) bool { return x.Quo(x).Finite() }
		a = arithmetic[num.Real]{num.Real.Add, num.Real.Mul, num.Real.Quo, num.Real.PowInt, r.IntReal, nonzero, false}
	}
	return a.(arithmetic[T])
}

// count returns n as a weight.
func (o *occupancy[T]) count(n int64) T { return o.from(num.I(n)) }

// bits returns about the length of an exact weight, which is at least that of N!.
func (o *occupancy[T]) bits() float64 {
	if !o.exact || o.M == 1 {
		return 0
	}
	return float64(o.N) * math.Log2(float64(o.N)+float64(o.M))
}

// afford fails if the given operations on weights, and cells, are too many
// on top of the tables.
func (o *occupancy[T]) afford(ops, cells float64) {
	e := o.effort(max(ops, 1), max(cells, 1)).with(o.bits(), o.bits())
	e.opCost += o.spent / e.ops
	e.cellSize += o.held / e.cells
	e.afford(o.r)
}

// hold fails if there is no time or room for one more table, of n rows with
// the given bytes in each.
func (o *occupancy[T]) hold(n, bytes float64) {
	o.spent += n * (rowCost + longCost(o.bits(), 0))
	o.held += n * bytes
	o.r.Admit("a table of %.3g loads of bins", n, o.spent, o.held)
}

// plan returns the way to the product of the series of all the bins, and fails
// if that is too much.
func (o *occupancy[T]) plan() func() *layer[T] {
	if o.Alike && o.M > 1 {
		return o.planAlike()
	}
	o.afford(o.priceUnlike())
	return o.unlike
}

// differing returns the number of bins that differ, and how many are like each.
func (o *occupancy[T]) differing() (bins, each int64) {
	if o.Alike {
		return 1, o.M
	}
	return o.M, 1
}

// surveyMoves calls the step for each bin that differs, load and variant.
func (o *occupancy[T]) surveyMoves(step func(bin, load, variant int64) (T, Sums)) {
	bins, each := o.differing()
	least := int64(0)
	if o.M == 1 {
		least = o.N
	}
	loads, weight := float64(o.N-least)+1, sizeOf[T]()+o.bits()/8
	calls := float64(bins) * loads * float64(o.Variants)
	o.hold(calls, weight+8*float64(len(o.keys)))
	o.hold(loads, weight)
	o.hold(float64(bins), sizeOf[stretch]())
	o.sample(step, calls)
	defer o.r.Leave(o.r.Enter(calls, callCost))

	// Growing these by steps would take twice the room that was admitted.
	o.weights, o.increments = room(o.r, o.weights, int(calls)), room(o.r, o.increments, int(calls)*len(o.keys))
	o.stretches = room(o.r, o.stretches, int(bins))
	ratios := o.scale(least)
	for bin := range bins {
		for i, ratio := range ratios {
			o.surveyLoad(step, bin, least+int64(i), ratio)
		}
		o.endStretch(bin, each)
	}
}

// surveyLoad records the moves that give a bin a load, with their weights times ratio.
func (o *occupancy[T]) surveyLoad(step func(bin, load, variant int64) (T, Sums), bin, load int64, ratio T) {
	for variant := range o.Variants {
		o.r.Poll()
		weight, increments := step(bin, load, variant)
		o.noteWeight(load, weight)
		sums := totalsOf(increments, o.load)
		sums[o.load] = load
		o.weights = append(room(o.r, o.weights, 1), o.mul(weight, ratio))
		o.record(sums)
	}
}

// scale chooses what each series is held times, and returns that over load!
// for each load from least up.
func (o *occupancy[T]) scale(least int64) []T {
	ratios := room[T](o.r, nil, int(o.N-least+1))[:o.N-least+1]
	ratios[o.N-least] = o.unit
	for load := o.N; load > least; load-- {
		o.tick()
		ratios[load-1-least] = o.mul(ratios[load-least], o.count(load))
	}
	factorial := ratios[0]
	if o.exact || o.N <= maxFloatFactorial {
		o.unit, o.owed = factorial, o.unit
		o.rescale = func(x T) T { return o.quo(x, factorial) }
		return ratios
	}
	// A rounded N! would put an error in the weight of an empty bin, which
	// the power would multiply by M.
	for i := 1; i < len(ratios); i++ {
		o.tick()
		ratios[i] = o.quo(ratios[i], factorial)
	}
	ratios[0], o.owed = o.unit, factorial
	return ratios
}

// series returns the layer of one bin of st.
func (o *occupancy[T]) series(st stretch) *layer[T] {
	l := new(layer[T])
	o.transition(l, st, o.weights, func(int) (_, _ int64) { return })
	return l
}

// rows bounds the vectors of sums, loads aside, of a run of m bins.
func (o *occupancy[T]) rows(g *gauge, covered *reach, m int64) float64 {
	box, lim := 1.0, o.limits(covered)
	for i := range o.load {
		box *= g.width(i, covered, &lim)
	}
	return min(box, g.bulk(covered, m).ways)
}

// priceUnlike returns the operations and the cells that unlike takes.
func (o *occupancy[T]) priceUnlike() (ops, cells float64) {
	g := o.gauge()
	var covered reach
	for i, st := range o.stretches {
		each := o.reachOf(st)
		o.r.Poll()
		lim := o.limits(&covered)
		before := o.rows(g, &covered, int64(i)) * g.width(o.load, &covered, &lim)
		covered = o.plus(&covered, &each)
		lim = o.limits(&covered)
		moves := min((float64(o.N)+1)/2, g.width(o.load, &covered, &lim)) * float64(o.Variants)
		ops, cells = ops+before*moves, max(cells, 2*before)
	}
	// The series of one bin is held too, with a strip for each move.
	series := float64(o.stretches[0].end) * stripBytes / o.effort(0, 0).cellSize
	return ops, max(cells, o.rows(g, &covered, o.M)) + series
}

// unlike returns the product of the series of all the bins.
func (o *occupancy[T]) unlike() *layer[T] {
	c := chain[T]{folder: o.folder, now: o.identity(1)}
	for _, st := range o.stretches {
		c.push(o.series(st))
	}
	return c.now
}
