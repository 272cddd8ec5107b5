package kernel

import "github.com/liftgen/liftgen/rt/num"

// If every way weighs 1 and the only key says whether some bin is special, the ways
// with such a bin are all Mᴺ less those with none. That takes the power of the other
// loads alone, which may be very few: for a collision, they are 0 and 1.

func (p *powering[T]) priceComplement() quote {
	plain := !p.graded && equalTo(p.count(1))(p.firstWeights[0]) && equalTo(p.count(1))(p.firstWeights[1])
	if !plain || p.withoutSpecial == nil || p.Variants > 1 || len(p.Keys) != 1 || p.Keys[0].Cap != 1 || p.Keys[0].Max || len(p.kinds) != 2 || p.kinds[0].sums[0] != 0 {
		return unsuited
	}
	return quote{ops: 2 * float64(p.N) * float64(len(p.kinds[0].terms)), cells: 2 * float64(p.N)}
}

func (p *powering[T]) byComplement() *layer[T] {
	all := p.pow(p.count(p.M), num.I(p.N))
	result, none := p.result(), p.withoutSpecial()
	if none.Len() > 0 {
		all = p.sum(all, p.prod(none.Weight(0), p.count(-1)))
		p.finish(result, totals{}, p.quo(none.Weight(0), p.owed))
	}
	p.finish(result, totals{1}, p.quo(all, p.owed))
	return result
}
