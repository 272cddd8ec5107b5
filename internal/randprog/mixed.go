package randprog

import "slices"

// This file has the programs that mix the rows of the manual's tables.

// oneAfterAnother returns a family with two loops over the same parameters,
// whose twins may share work. Neither loop may return early.
func oneAfterAnother(families ...func(*gen) stmt) func(*gen) stmt {
	return func(g *gen) stmt {
		first, second := pick(g, families...)(g), pick(g, families...)(g)
		g.after = slices.Insert(g.after, 0, second)
		return first
	}
}

// anyOf returns a family that has the programs of several.
func anyOf(families ...func(*gen) stmt) func(*gen) stmt {
	return func(g *gen) stmt { return pick(g, families...)(g) }
}

// anySurvey takes any statistics of a world that make sense, whether or not
// the manual says that they go together.
func anySurvey(g *gen) stmt {
	s := survey{outcome: pick(g, someTotals, table, someTotals, marginals, histogram, someTotals)}
	common := slices.Concat(valueCounts, of(markedFold, markedNeighbours, orderedPairs, pointedAt, evidence, pick(g, stateful...)))
	switch g.between(0, 3) {
	case 0:
		s.world, s.lead = describedSubsets, slices.Concat(common, of(setSize, floatSum, coupledByKind))
	case 1:
		s.world, s.lead = assignments, slices.Concat(common, of(valueFold, valueNeighbours, occupancy, collisions, loadSlice, distinct, repeats))
	case 2:
		s.world, s.lead = twoSubsets, slices.Concat(common, of(overlap, outerSetSize, overlap))
	default:
		s.world, s.lead = subsets, slices.Concat(common, of(setSize))
	}
	s.weights = of(chance, energy, exponential(markedCount, markedNeighbours))
	return s.draw(g)
}

// forEachIndividual puts a loop over worlds inside one over individuals, and
// lets it use that individual as a name or a bound.
func forEachIndividual(g *gen) stmt {
	x := g.individual()
	g.limitSize(4)
	s := survey{world: marking, lead: valueCounts, others: of(markedFold, markedNeighbours), weights: of(chance)}
	g.enclosing = x
	return upTo(x, g.param("n", intType), s.draw(g))
}
