package kernel

import "slices"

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

// forgetOrder drops the order if each pair of classes comes one way only, or weighs the same both ways.
func (s *solver[E]) forgetOrder() {
	if s.order == nil {
		return
	}
	first, last := slices.Repeat([]int{len(s.order)}, len(s.sizes)), make([]int, len(s.sizes))
	for i, class := range s.order {
		first[class], last[class] = min(first[class], i), i
	}
	links := square[[]link[E]](len(s.cells))
	for c, x := range s.cells {
		for d, y := range s.cells {
			var mirrored []link[E]
			for _, l := range s.links[d][c] {
				mirrored = append(mirrored, l.mirrored(s.Directed))
			}
			switch links[c][d] = s.links[c][d]; {
			case last[x.class] < first[y.class] || c < d && x.class == y.class && s.sizes[x.class] == 1:
				links[c][d] = mirrored
			case first[x.class] < last[y.class] && !s.sameLinks(links[c][d], mirrored):
				return
			}
		}
	}
	s.order, s.links = nil, links
}
