package kernel

// If a pair's weight depends on which of the two comes first, the vertices are put in
// one at a time, in that order, each with its links to those before it. What the later
// ones can weigh again depends only on how many are in each state.

func (e *eliminator[E]) inOrder() E {
	stuck := make([]bool, len(e.states)) // whether later vertices cannot give it a weight
	for i, st := range e.states {
		stuck[i] = !e.weighsAny(st.cell, e.reach(st.tally, e.steps(st.cell, false)))
	}
	histograms := max(float64(e.vertices), e.spreads(func(i int) bool { return !stuck[i] && e.states[i].room > 1 }))
	e.afford(histograms, histograms)

	var after func(placed histogram) E
	after = func(placed histogram) E {
		next := 0
		for _, k := range placed {
			next += int(k)
		}
		total := e.zero
		if next == len(e.order) {
			total = e.one
			for i, k := range placed {
				total = e.mul(total, e.pow(e.weightOf(i), int64(k)))
			}
			return total
		}
		for c, cell := range e.cells {
			if cell.class != e.order[next] || !e.isOpen(c) {
				continue
			}
			total = e.add(total, e.overLinks(e.numbers[c][0], placed, func(self int, all histogram) E {
				all[self]++
				defer func() { all[self]-- }()
				for i, k := range all {
					if k > 0 && stuck[i] {
						return e.zero
					}
				}
				return e.remembered(all, after)
			}))
		}
		return total
	}
	return after(make(histogram, len(e.states)))
}
