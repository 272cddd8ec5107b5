package kernel

import "github.com/liftgen/liftgen/rt/num"

// If the step only asks whether a bin is empty, the individuals can be taken one
// at a time instead. Each joins one of the j bins in use or opens another, so the
// ways for n of them to use j bins are
//
//	W(n, j) = j W(n-1, j) + (M-j+1) W(n-1, j-1).

// noteWeight records the weight of a load, as the step gave it.
func (o *occupancy[T]) noteWeight(load int64, weight T) {
	if load < 2 {
		o.firstWeights[load] = weight
	} else if !o.graded {
		o.graded = !equalTo(o.firstWeights[1])(weight)
	}
}

func (p *powering[T]) priceArrivals() quote {
	if p.graded || p.Variants > 1 || len(p.kinds) != 2 || len(p.kinds[0].terms) != 1 || p.kinds[0].terms[0].load != 0 || int64(len(p.kinds[1].terms)) != p.N {
		return unsuited
	}
	most := float64(min(p.N, p.M))
	return quote{ops: 2 * most * (float64(p.N) - most/2), cells: 3 * most}
}

func (p *powering[T]) byArrivals() *layer[T] {
	most := min(p.N, p.M)
	ways, used, free := p.absent(most+1), p.absent(most+1).cells, p.absent(most+1).cells
	for j := range used {
		used[j], free[j] = p.count(int64(j)), p.count(p.M-int64(j))
	}
	ways.include(1, free[0], p.add)
	for n := int64(2); n <= p.N; n++ {
		for j := min(n, most); j > 1; j-- {
			if p.tick(); ways.filled[j] {
				ways.cells[j] = p.mul(ways.cells[j], used[j])
			}
			ways.include(j, p.mul(ways.cells[j-1], free[j-1]), p.add)
		}
	}
	result := p.result()
	for j := int64(1); j <= most; j++ {
		if sums, ok := p.sumsOf(p.M-j, j); ok {
			weight := p.mul(p.pow(p.firstWeights[0], num.I(p.M-j)), p.pow(p.firstWeights[1], num.I(j)))
			p.finish(result, sums, p.quo(p.mul(ways.cells[j], weight), p.owed))
		}
	}
	return result
}

// sumsOf returns the sums of so many empty bins and so many others, and whether they are wanted.
func (p *powering[T]) sumsOf(empty, others int64) (sums totals, ok bool) {
	for i, k := range p.Keys {
		a, b := p.kinds[0].sums[i], p.kinds[1].sums[i]
		v := num.I(a).Mul(num.I(empty)).Add(num.I(b).Mul(num.I(others)))
		switch {
		case k.Max && empty > 0:
			v = num.I(max(a, b))
		case k.Max:
			v = num.I(b)
		case k.Cap > 0:
			v = v.Min(num.I(k.Cap))
		}
		if sums[i] = v.Int64(); sums[i] < k.Lo || sums[i] > k.Hi {
			return sums, false
		} else if !v.Eq(num.I(sums[i])) {
			sumTooLarge()
		}
	}
	return sums, true
}
