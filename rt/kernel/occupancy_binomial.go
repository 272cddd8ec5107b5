package kernel

// Split the series of a bin as a + b, where a is its first kind of term. Then
//
//	(a+b)ᴹ = Σ C(M,j) aᴹ⁻ʲ bʲ,
//
// and of each product only the coefficient of zᴺ is needed. The powers of a have
// one row of sums, and those of b have one kind fewer than the whole. So a key
// that counts bins, such as the empty ones, takes no dimension of its own.

// mostOthers returns the greatest j for which bʲ has a load that is wanted.
func (p *powering[T]) mostOthers() int64 {
	if least := p.kinds[1].terms[0].load; least > 0 {
		return min(p.M, p.N/least)
	}
	return p.M
}

func (p *powering[T]) priceBinomial() quote {
	if len(p.kinds) < 2 {
		return unsuited
	}
	others, first := p.mostOthers(), float64(len(p.kinds[0].terms))
	a := p.tariff(func(int64) float64 { return 1 }, first)
	b := p.tariff(func(j int64) float64 {
		return min(p.rowsOf(j), multisets(float64(j), float64(len(p.kinds)-1)))
	}, p.terms-first)
	if first == 1 {
		a.after = func(int64) float64 { return 1 }
		a.power = a.after
	}
	start, rest := a.squaring(p.M-others), b.stepping(others+1)
	held := (float64(others) + 1) * a.after(p.M/2)
	return quote{ops: start.ops + held*first + rest.ops, cells: start.cells + held + rest.cells + p.rowsOf(p.M)}
}

func (p *powering[T]) byBinomial() *layer[T] {
	a, b := p.part(p.kinds[:1]), p.part(p.kinds[1:])
	others := p.mostOthers()
	powers := make([]*layer[T], others+1) // aᴹ⁻ʲ
	powers[others] = p.power(a, 1, p.M-others)
	for j := others; j > 0; j-- {
		powers[j-1] = new(layer[T])
		p.product(powers[j-1], powers[j], a)
	}

	result, both := p.result(), new(layer[T])
	c, choose := chain[T]{folder: p.folder, now: p.identity(1)}, p.count(1)
	for j := range others + 1 {
		if j > 0 {
			c.push(b)
			choose = p.quo(p.mul(choose, p.count(p.M-j+1)), p.count(j))
		}
		p.product(both, powers[j], c.now)
		for at, weight := range p.each(both) {
			p.finish(result, at.sums, p.mul(weight, choose))
		}
	}
	return result
}

// part returns some kinds of term as a layer that stands for one bin.
func (p *powering[T]) part(kinds []kind[T]) *layer[T] {
	l := new(layer[T])
	l.reset(p.f.reach)
	for _, k := range kinds {
		for _, t := range k.terms {
			k.sums[p.load] = t.load
			p.put(l, place{sums: k.sums}, t.weight)
		}
	}
	return l
}
