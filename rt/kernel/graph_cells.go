package kernel

import (
	"cmp"
	"slices"
)

// If no vertex counts its edges, each pair has its own sum r over the links. With k
// vertices in each cell, of weight w each, the graphs then weigh
//
//	Π w_c^k_c · r_cc^C(k_c, 2) · Π r_cd^(k_c k_d), over the cells c and the d < c.
//
// The sum over the k is quick where the cells fall into two sides with one weight r
// for every pair across. If the sides weigh A(k) and B(k) with k vertices, n weigh
//
//	Σ C(n,k) A(k) B(n-k) r^(k(n-k)),
//
// so each side is worked out once for each size.

// independent is a model with one weight for each cell and for each pair of cells.
type independent[E any] struct {
	*solver[E]
	classes [][]int // their cells
	weights []E
	pairs   [][]E
}

// merged returns one of each of the cells that the others treat alike, and the function
// that gives it the weight of them all.
func (in *independent[E]) merged(cells, others []int) (kept []int, merge func([]E) []E) {
	into := map[int]int{}
	for _, c := range cells {
		if i := slices.IndexFunc(kept, func(d int) bool {
			return !slices.ContainsFunc(others, func(e int) bool { return !in.same(in.pairs[c][e], in.pairs[d][e]) })
		}); i >= 0 {
			into[c] = kept[i]
		} else {
			kept = append(kept, c)
		}
	}
	return kept, func(weights []E) []E {
		weights = slices.Clone(weights)
		for _, c := range cells {
			if d, ok := into[c]; ok {
				weights[d] = in.add(weights[d], weights[c])
			}
		}
		return weights
	}
}

// A side is some cells, and how their sum is taken: it has one cell; or two sides
// with one weight across; or a first cell, each count of which reweighs the others.
type side struct {
	cells       []int
	left, right *side
	uniform     bool
}

func (in *independent[E]) sideOf(cells []int) *side {
	if len(cells) <= 1 {
		return &side{cells: cells}
	}
	for i, d := range cells[1:] {
		across := in.pairs[cells[0]][d]
		if slices.ContainsFunc(cells[1:1+i], func(e int) bool { return in.same(in.pairs[cells[0]][e], across) }) {
			continue
		}
		if parts := in.parts(cells, across); len(parts) > 1 {
			half := len(parts) / 2
			return &side{cells, in.sideOf(slices.Concat(parts[:half]...)), in.sideOf(slices.Concat(parts[half:]...)), true}
		}
	}
	return &side{cells, in.sideOf(cells[:1]), in.sideOf(cells[1:]), false}
}

// parts splits cells as finely as it can, with the given weight for every pair across.
func (in *independent[E]) parts(cells []int, across E) (parts [][]int) {
	for rest := slices.Clone(cells); len(rest) > 0; {
		part := []int{rest[0]}
		rest = rest[1:]
		for i := 0; i < len(part); i++ {
			rest = slices.DeleteFunc(rest, func(d int) bool {
				joins := !in.same(in.pairs[part[i]][d], across)
				if joins {
					part = append(part, d)
				}
				return joins
			})
		}
		parts = append(parts, part)
	}
	return parts
}

// price returns the operations for a side with n vertices, or with each number up to n.
func (sd *side) price(n float64, each bool) float64 {
	sums := 1.0
	if each {
		sums = n/2 + 1
	}
	switch {
	case sd.left == nil:
		return sums
	case sd.uniform:
		return sums*n + sd.left.price(n, true) + sd.right.price(n, true)
	}
	return sums*n + (n/float64(len(sd.cells)-1)+1)*sd.right.price(n, each)
}

func (in *independent[E]) all() E {
	order := make([]int, len(in.classes))
	for class, cells := range in.classes {
		if order[class] = class; len(cells) == 0 {
			return in.zero
		}
	}
	ways := func(class int) float64 { return multisets(float64(in.sizes[class]), float64(len(in.classes[class]))) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ways(a), ways(b)) })
	// Once a class is dealt out, the later ones no longer differ by how it treats them.
	merges := make([]func([]E) []E, len(order))
	var later []int
	for _, class := range slices.Backward(order) {
		later = append(later, in.classes[class]...)
		in.classes[class], merges[class] = in.merged(in.classes[class], later)
	}
	last := order[len(order)-1]
	sd, n := in.sideOf(in.classes[last]), in.sizes[last]
	ops := sd.price(float64(n), false)
	for _, class := range order[:len(order)-1] {
		ops *= ways(class)
	}
	in.afford(ops, min(ops, float64(n)*float64(len(sd.cells))))

	// The other classes are dealt out cell by cell.
	var from func(order, cells []int, left int64, weights []E) E
	from = func(order, cells []int, left int64, weights []E) E {
		switch {
		case len(cells) > 0:
		case len(order) == 1:
			return in.table(sd, merges[last](weights))(n)
		default:
			return from(order[1:], in.classes[order[0]], in.sizes[order[0]], merges[order[0]](weights))
		}
		alone, total, k := in.alone(cells[0], weights), in.zero, int64(0)
		if len(cells) == 1 {
			k = left
		}
		for weights = in.beside(cells[0], k, weights); k <= left; k, weights = k+1, in.beside(cells[0], 1, weights) {
			total = in.add(total, in.mul(in.mul(alone(k), in.choose(left, k)), from(order, cells[1:], left-k, weights)))
		}
		return total
	}
	return from(order, nil, 0, in.weights)
}

// beside returns the weights of vertices that each meet k in cell c.
func (in *independent[E]) beside(c int, k int64, weights []E) []E {
	weights = slices.Clone(weights)
	for d := range weights {
		weights[d] = in.mul(weights[d], in.pow(in.pairs[c][d], k))
	}
	return weights
}

// alone returns the function from k to the weight of k vertices in cell c.
func (in *independent[E]) alone(c int, weights []E) func(k int64) E {
	w, r := weights[c], in.pairs[c][c]
	known, step := []E{in.one}, w
	return func(k int64) E {
		if k == int64(len(known)) {
			known, step = append(known, in.mul(known[k-1], step)), in.mul(step, r)
		}
		if k < int64(len(known)) {
			return known[k]
		} else if k%2 == 0 { // C(k, 2) may not fit
			return in.mul(in.pow(w, k), in.pow(in.pow(r, k/2), k-1))
		}
		return in.mul(in.pow(w, k), in.pow(in.pow(r, (k-1)/2), k))
	}
}

// table returns the function from n to the weight of n vertices in a side.
func (in *independent[E]) table(sd *side, weights []E) func(n int64) E {
	if sd.left == nil {
		return in.alone(sd.cells[0], weights)
	}
	left := in.table(sd.left, weights)
	var sum func(n int64) E
	if sd.uniform {
		right, across := left, in.powers(in.pairs[sd.left.cells[0]][sd.right.cells[0]])
		if !in.alike(sd.left.cells, sd.right.cells, weights) {
			right = in.table(sd.right, weights)
			sum = func(n int64) E { return in.twisted(n, left, right, across) }
		} else {
			sum = func(n int64) E { return in.twisted(n, right, nil, across) }
		}
	} else {
		var rights []func(int64) E
		sum = func(n int64) E {
			total := in.zero
			for k := range n + 1 {
				if k == int64(len(rights)) {
					rights, weights = append(rights, in.table(sd.right, weights)), in.beside(sd.cells[0], 1, weights)
				}
				total = in.add(total, in.mul(in.mul(left(k), in.choose(n, k)), rights[k](n-k)))
			}
			return total
		}
	}
	known := map[int64]E{}
	return func(n int64) E {
		if _, ok := known[n]; !ok {
			known[n] = sum(n)
		}
		return known[n]
	}
}

// alike reports whether two sides weigh the same, cell for cell.
func (in *independent[E]) alike(a, b []int, weights []E) bool {
	return slices.EqualFunc(a, b, func(c, d int) bool {
		return in.same(weights[c], weights[d]) && slices.EqualFunc(a, b, func(e, f int) bool { return in.same(in.pairs[c][e], in.pairs[d][f]) })
	})
}

// twisted returns Σ C(n,k) a(k) b(n-k) r^(k(n-k)), where a nil b is a again. The
// terms for k and n-k are taken together, so that the exponents only grow. Then
// neighbours are added first, which keeps exact numbers short until the last few steps.
func (in *independent[E]) twisted(n int64, a, b, r func(int64) E) E {
	for k := range n + 1 { // tables are quickest to fill in order
		if a(k); b != nil {
			b(k)
		}
	}
	term := func(k int64) (t E) {
		switch {
		case b == nil:
			if t = in.mul(a(k), a(n-k)); 2*k < n {
				t = in.add(t, t)
			}
		case 2*k < n:
			t = in.add(in.mul(a(k), b(n-k)), in.mul(a(n-k), b(k)))
		default:
			t = in.mul(a(k), b(k))
		}
		return in.mul(t, in.choose(n, k))
	}
	var sum func(lo, hi int64) E // over r^(lo(n-lo))
	sum = func(lo, hi int64) E {
		if hi-lo == 1 {
			return term(lo)
		}
		mid := (lo + hi) / 2
		return in.add(sum(lo, mid), in.mul(sum(mid, hi), r((mid-lo)*(n-mid-lo))))
	}
	if in.exact {
		return sum(0, n/2+1)
	}
	total, power, step := in.zero, r(n%2+1), r(2)
	for k := n / 2; k > 0; k-- { // Horner's rule
		total, power = in.mul(in.add(total, term(k)), power), in.mul(power, step)
	}
	return in.add(total, term(0))
}
