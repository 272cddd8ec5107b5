package family

import "github.com/liftgen/liftgen/rt/num"

// A Cholesky is the lower triangular L for which a matrix A is L·Lᵀ. It belongs to
// the pass that made it.
type Cholesky struct {
	run      *num.Run
	rows     [][]cell // what is not zero, left of the diagonal
	diagonal []num.Real
}

type cell struct {
	column int
	value  num.Real
}

// Factor returns the factor of a symmetric positive definite n×n matrix. It calls
// entry once for each l ≤ k.
//
// A row of L starts no further left than that of A. So a band stays a band, and a
// variable that is coupled to all the others is cheapest if it comes last.
func Factor(r *num.Run, n int64, entry func(k, l int64) num.Real) *Cholesky {
	const what = "factoring a matrix of %.3g rows"
	n = max(n, 0)
	rows := float64(n)
	r.Admit(what, rows, 2*rows*rows, 3*rows*realBytes(r))

	// Read all of A first, to refuse it before the cubic part of the work.
	c := &Cholesky{r, make([][]cell, n), make([]num.Real, n)}
	cells := make([]float64, n+1) // cells[k] bounds those of L above row k
	products, lastWidth := 0.0, 0.0
	for k := range n {
		for l := range k {
			if a := entry(k, l); !isZero(a) {
				require(finite(r, a), "a matrix has an entry that is not finite")
				c.rows[k] = append(c.rows[k], cell{int(l), a})
			}
		}
		c.diagonal[k] = entry(k, k)
		first := c.first(int(k))
		width, work := float64(int(k)-first), cells[k]-cells[first]
		cells[k+1], products = cells[k]+width, products+work

		// The rows to come are taken to be like these.
		left := float64(n - k - 1)
		r.Poll()
		r.Admit(what, rows, (products+left*work)*productCost(r), (cells[k+1]+left*min(width, lastWidth))*realBytes(r))
		lastWidth = width
	}

	x, live := make([]num.Real, n), make([]bool, n)
	for k := range c.rows {
		c.eliminate(k, x, live)
	}
	return c
}

// first returns the column at which row k starts.
func (c *Cholesky) first(k int) int {
	if len(c.rows[k]) == 0 {
		return k
	}
	return c.rows[k][0].column
}

// eliminate turns row k of A into that of L, by solving with the rows above it.
// It works in x and live, which it finds and leaves clear.
func (c *Cholesky) eliminate(k int, x []num.Real, live []bool) {
	r, first := c.run, c.first(k)
	for _, a := range c.rows[k] {
		x[a.column] = a.value
	}
	c.substitute(x[:k], live, first)
	row, pivot := c.rows[k][:0], c.diagonal[k]
	for l := first; l < k; l++ {
		if live[l] {
			row, pivot = append(row, cell{l, x[l]}), pivot.Sub(x[l].Mul(x[l]))
		}
	}
	require(finite(r, pivot) && r.Less(zero, pivot), "a matrix is not positive definite")
	c.rows[k], c.diagonal[k] = row, pivot.Sqrt()
	clear(x[first:k])
	clear(live[first:k])
}

// substitute replaces x, which is zero before first, with L⁻¹x. It marks in live
// the elements that are not zero.
func (c *Cholesky) substitute(x []num.Real, live []bool, first int) {
	for k := first; k < len(x); k++ {
		c.run.Poll()
		rest := x[k]
		for _, l := range c.rows[k] {
			if live[l.column] {
				rest = rest.Sub(l.value.Mul(x[l.column]))
			}
		}
		if x[k], live[k] = rest, !isZero(rest); live[k] {
			x[k] = rest.Quo(c.diagonal[k])
		}
	}
}

// LogDet returns the logarithm of the determinant of A.
func (c *Cholesky) LogDet() num.Real {
	sum := c.run.Real(0)
	for _, d := range c.diagonal {
		sum = sum.Add(d.Log())
	}
	return sum.Add(sum)
}

// Solve returns L⁻¹b. So bᵀA⁻¹c is the [Dot] of the results for b and c.
func (c *Cholesky) Solve(b []num.Real) []num.Real {
	require(len(b) == len(c.rows), "a vector does not fit its matrix")
	x := append([]num.Real(nil), b...)
	c.substitute(x, make([]bool, len(x)), 0)
	return x
}

// Dot returns Σ x[i]·y[i].
func Dot(r *num.Run, x, y []num.Real) num.Real {
	require(len(x) == len(y), "two vectors differ in length")
	r.Poll()
	sum := r.Real(0)
	for i := range x {
		sum = sum.Add(x[i].Mul(y[i]))
	}
	return sum
}
