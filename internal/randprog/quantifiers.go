package randprog

import "go/token"

// This file has what a body may say of each individual of a web by looking at
// all the others: quantifiers, and tests of degrees.

// A vantage looks at a web from its rows, or from its columns.
type vantage struct {
	*world
	near, far side
	turned    bool
}

func (w *world) vantage() vantage {
	v := vantage{w, w.rows(), w.columns(), false}
	if w.oneIn(3) {
		return v.opposite()
	}
	return v
}

func (v vantage) opposite() vantage { return vantage{v.world, v.far, v.near, !v.turned} }

// inOrder returns a near and a far individual as a row and a column.
func (v vantage) inOrder(near, far expr) (x, y expr) {
	if v.turned {
		return far, near
	}
	return near, far
}

// reach returns where a loop over a side ends, which at times is short of its size or past it.
func (s side) reach() expr {
	if s.oneIn(8) {
		return s.bound()
	}
	return s.size
}

// A property draws a bool that tells something of a near individual.
type property func(v vantage, x expr) stat

// quantify returns whether cond holds in some turn of a loop, or in every turn.
func (g *gen) quantify(l loop, cond expr) stat {
	with := func(s stmt) stmt {
		l.body = append(l.body, s)
		return l
	}
	switch g.between(0, 4) {
	case 1:
		return g.local("holds", yes, func(v variable) stmt { return with(fold{v, every, cond}) })
	case 2:
		count := g.local("count", num(0), func(c variable) stmt { return with(when(cond, increment(c))) })
		return stat{count.steps, pick(g, gt, eq, ne)(count.value, num(0))}
	}
	found := g.fresh("found", boolType)
	return stat{block(search{found, l, cond}), g.perhapsNot(found)}
}

// witnessed quantifies over those whom x may be related to.
func witnessed(v vantage, x expr) stat {
	y := v.individual()
	return v.quantify(upTo(y, v.far.reach()), v.pairTest(v.inOrder(x, y)))
}

// relayed quantifies over them, and again from each of them. No test has three individuals.
func relayed(v vantage, x expr) stat {
	y := v.individual()
	next := witnessed(v.opposite(), y)
	return v.quantify(upTo(y, v.far.size, next.steps...), v.connect(v.link(v.inOrder(x, y)), next.value))
}

// degree counts those whom x is related to, or some of them.
func (v vantage) degree(x expr) stat {
	return v.local("degree", num(0), func(c variable) stmt {
		y := v.individual()
		row, column := v.inOrder(x, y)
		cond := related(v.anyRelation(), row, column)
		if v.oneIn(4) {
			cond = v.pairTest(row, column)
		}
		return upTo(y, v.far.reach(), when(cond, increment(c)))
	})
}

// testDegree holds the degree of x against a bound, which may be x's own.
func (v vantage) testDegree(degree, x expr) expr {
	switch {
	case v.oneIn(5):
		return v.equality(rem(degree, v.divisor()), num(v.between(0, 1)))
	case v.near.hasData && v.oneIn(2):
		return v.compare(degree, v.near.intOf(x))
	}
	return v.compare(degree, v.bound())
}

func degreeFits(v vantage, x expr) stat {
	d := v.degree(x)
	return stat{d.steps, v.testDegree(d.value, x)}
}

// bothWays joins a property of x to the same of x as the other end of its pairs.
func bothWays(p property) property {
	return func(v vantage, x expr) stat {
		first := p(v, x)
		if v.web.square {
			v = v.opposite()
		}
		second := p(v, x)
		return stat{append(first.steps, second.steps...), v.connect(first.value, second.value)}
	}
}

// eachWith returns a loop whose body works out a property, and a test of that.
func (v vantage) eachWith(properties []property) (loop, expr) {
	x := v.individual()
	p := pick(v.gen, properties...)(v, x)
	if v.oneIn(3) {
		p.value = v.connect(v.near.test(x), p.value)
	}
	return upTo(x, v.near.reach(), p.steps...), p.value
}

// overAll returns the stat of whether everyone or anyone has a property, or of how many do.
func (w *world) overAll(l loop, cond expr) stat {
	switch w.between(0, 4) {
	case 1:
		l.body = append(l.body, when(cond, jump{token.CONTINUE, w.v}))
		return stat{steps: block(l)}
	case 2:
		return w.local("count", num(0), func(c variable) stmt {
			l.body = append(l.body, when(cond, increment(c)))
			return l
		})
	}
	return w.quantify(l, cond)
}

// whoHas returns the statistic that asks everyone for one of some properties.
func whoHas(properties ...property) statistic {
	return func(w *world) stat { return w.overAll(w.vantage().eachWith(properties)) }
}

// namedHas returns the statistic that asks a named individual.
func namedHas(p property) statistic {
	return func(w *world) stat { return p(w.vantage(), w.named()) }
}

// rewarded returns the weight that has a factor for each individual with a property.
func rewarded(properties ...property) statistic {
	return func(w *world) stat {
		return w.local("w", unit, func(weight variable) stmt {
			v := w.vantage()
			l, cond := v.eachWith(properties)
			l.body = append(l.body, when(cond, fold{weight, product, v.near.weight(l.x)}))
			return l
		})
	}
}

// noPair says whether any pair passes a test, or skips the worlds in which one does.
func noPair(w *world) stat {
	pairs := w.pairing()
	if w.oneIn(2) {
		return stat{steps: block(pairs.loop(when(pairs.test(), jump{token.CONTINUE, w.v})))}
	}
	return w.local("holds", yes, func(v variable) stmt { return pairs.loop(fold{v, every, pairs.test()}) })
}

// noneAlone skips a world at the first individual whose search for a witness runs out.
func noneAlone(w *world) stat {
	v, x, y := w.vantage(), w.individual(), w.individual()
	seek := upTo(y, v.far.size, when(v.pairTest(v.inOrder(x, y)), jump{token.CONTINUE, x}))
	return stat{steps: block(upTo(x, v.near.size, seek, jump{token.CONTINUE, w.v}))}
}

// degreeSlice tallies the degrees in one pass over the pairs, and then tests them.
func degreeSlice(w *world) stat {
	v, degrees := w.vantage(), w.fresh("degrees", sliceOf(intType))
	x, y, z := w.individual(), w.individual(), w.individual()
	row, column := v.inOrder(x, y)
	tally := upTo(y, v.far.size, when(related(w.v, row, column), increment(element{degrees, x})))
	if w.v.t == graphType && w.oneIn(2) {
		tally = upTo(y, x, when(related(w.v, x, y), increment(element{degrees, x}), increment(element{degrees, y})))
	}
	s := w.overAll(upTo(z, v.near.size), v.testDegree(element{degrees, z}, z))
	s.steps = append(block(let{degrees, makeSlice(intType, v.near.size)}, upTo(x, v.near.size, tally)), s.steps...)
	return s
}

// topDegree holds the greatest degree against a bound.
func topDegree(w *world) stat {
	top := w.local("top", num(0), func(top variable) stmt {
		v, x := w.vantage(), w.individual()
		d := v.degree(x)
		return upTo(x, v.near.size, append(d.steps, fold{top, most, d.value})...)
	})
	return stat{top.steps, w.order(top.value, w.bound())}
}

// expectedDegree is linear in the degree of a named individual.
func expectedDegree(w *world, v view) []stmt {
	d, value := w.vantage().degree(w.named()), w.entry(v)
	return append(d.steps, fold{w.total(kind{value.typ(), sum}).target, sum, mul(value, convert(value.typ(), d.value))})
}
