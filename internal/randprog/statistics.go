package randprog

import "go/token"

// each returns a loop over the whole population.
func (w *world) each(body func(x variable) []stmt) loop {
	x := w.individual()
	return upTo(x, w.size, body(x)...)
}

// eachMarked returns a loop over the marked individuals.
func (w *world) eachMarked(body func(x variable) []stmt) loop {
	x := w.individual()
	if w.v.t == setType && !w.oneIn(4) {
		return loop{x, membership{w.v, w.size}, body(x)}
	}
	return upTo(x, w.size, when(w.marked(w.whom(x)), body(x)...))
}

// local returns a stat that a loop works out.
func (g *gen) local(stem string, start expr, steps func(v variable) stmt) stat {
	v := g.fresh(stem, start.typ())
	return stat{block(compute{v, start, block(steps(v))}), v}
}

// howMany returns the stat of how often, or whether ever, cond holds in a loop
// with an empty body.
func (w *world) howMany(l loop, cond expr) stat {
	switch w.between(0, 5) {
	case 1, 3:
		found := w.fresh("found", boolType)
		return stat{block(search{found, l, cond}), found}
	case 2:
		l.body = block(when(cond, jump{token.CONTINUE, w.v}))
		return stat{steps: block(l)}
	}
	return w.local("count", num(0), func(c variable) stmt {
		if l.body = block(when(cond, increment(c))); w.slips() {
			l.body = append(l.body, when(w.compare(c, w.bound()), jump{token.BREAK, l.x}))
		}
		return l
	})
}

// The statistics below suit any world that marks individuals.

func namedIsMarked(w *world) stat {
	return stat{value: w.marked(w.either(w.named, func() expr { return num(0) }, w.named))}
}

func markedCount(w *world) stat {
	return w.local("count", num(0), func(c variable) stmt {
		return w.eachMarked(func(variable) []stmt { return block(increment(c)) })
	})
}

// markedWithin counts the marked individuals on one side of a cut, or but for a named one.
func markedWithin(w *world) stat {
	x := w.individual()
	within := w.either(func() expr { return w.order(x, w.bound()) }, func() expr { return ne(x, w.named()) })
	return w.howMany(upTo(x, w.size), and(within, w.marked(w.whom(x))))
}

// markedFold takes a sum, a minimum or a maximum over the marked individuals.
func markedFold(w *world) stat {
	op := pick(w.gen, sum, most, least, sum)
	return w.local("amount", w.start(kind{intType, op}), func(v variable) stmt {
		return w.eachMarked(func(x variable) []stmt {
			if !w.hasData {
				return block(fold{v, op, pick[expr](w.gen, x, add(x, num(1)), rem(x, num(3)))})
			} else if w.oneIn(4) {
				return block(when(w.trait(x), fold{v, op, w.intOf(x)}))
			}
			return block(fold{v, op, w.intOf(x)})
		})
	})
}

// neighbours returns a loop, and in it two individuals a fixed way apart on a line or a ring.
func (w *world) neighbours() (l loop, x, y expr) {
	i, step := w.individual(), num(pick(w.gen, 1, 1, 2, 1))
	switch w.between(0, 3) {
	case 0:
		return upTo(i, w.size), i, rem(add(i, step), w.size)
	case 1:
		return upTo(i, sub(w.size, step)), i, add(i, step)
	case 2:
		return loop{x: i, over: span{from: step, to: w.size}}, i, sub(i, step)
	}
	return upTo(i, w.size), i, w.whom(add(i, step))
}

func markedNeighbours(w *world) stat {
	l, x, y := w.neighbours()
	cond := pick(w.gen, and, eq, ne, or, and)(w.marked(x), w.marked(y))
	if w.hasData && w.oneIn(2) {
		cond = and(cond, w.trait(x))
	}
	return w.howMany(l, cond)
}

// chance multiplies a float for each individual.
func chance(w *world) stat {
	return w.local("w", unit, func(v variable) stmt {
		return w.each(func(x variable) []stmt {
			p := w.either(w.rate, func() expr { return decimal("0.25") }, w.rate)
			if w.hasData && !w.oneIn(3) {
				p = w.floatOf(x)
			}
			otherwise := pick(w.gen, block(fold{v, product, sub(unit, p)}), nil)
			return block(branch{w.marked(w.whom(x)), block(fold{v, product, p}), otherwise})
		})
	})
}

// exponential returns weights that are an exponential or a power of one of some counts.
func exponential(counts ...statistic) statistic {
	return func(w *world) stat {
		count := pick(w.gen, counts...)(w)
		for count.value == nil || count.value.typ() != intType {
			count = pick(w.gen, counts...)(w)
		}
		n, v := convert(floatType, count.value), w.fresh("w", floatType)
		value := apply(floatType, "math.Exp", mul(w.rate(), n))
		if w.oneIn(2) {
			value = apply(floatType, "math.Pow", w.rate(), n)
		}
		return stat{append(count.steps, let{v, value}), v}
	}
}

// energy is the exponential of a sum of floats.
func energy(w *world) stat {
	e := w.local("energy", decimal("0.0"), func(v variable) stmt {
		return w.eachMarked(func(x variable) []stmt {
			if w.hasData {
				return block(fold{v, sum, w.floatOf(x)})
			}
			return block(fold{v, sum, w.rate()})
		})
	})
	return stat{e.steps, apply(floatType, "math.Exp", e.value)}
}
