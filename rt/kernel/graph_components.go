package kernel

import (
	"encoding/binary"
	"slices"
)

// Every graph is the component of its first vertex beside a graph on the rest, with
// no edge across. So where Z sums over all graphs and C over the connected ones,
//
//	Z(V) = Σ C(K) · apart(K, V-K) · Z(V-K), over the K ⊆ V that hold the first vertex,
//
// which gives C from Z. Forests follow from trees in the same way. A tree is a root, the
// subtree that holds the first of the others, and what is left of it without that subtree.
// Sets of vertices are given by how many they have in each cell.

type components[E any] struct {
	*eliminator[E]
	apart [][]func(int64) E // by two cells, the powers of the weight of no edge
	known map[string]E
}

func (s *solver[E]) components() *components[E] {
	c := &components[E]{s.eliminator(false), square[func(int64) E](len(s.cells)), map[string]E{}}
	for x, row := range s.links {
		for y, links := range row {
			none := s.zero
			for _, l := range links {
				if l.number&1 == 0 {
					none = s.add(none, l.weight)
				}
			}
			c.apart[x][y] = s.powers(none)
		}
	}
	return c
}

func (c *components[E]) all(connected, acyclic bool) E {
	subsets := c.deals(c.isOpen)
	for _, size := range c.sizes {
		subsets *= float64(size)/2 + 1
	}
	if c.afford(2*subsets*subsets, subsets); !acyclic {
		c.admit()
	}
	return c.deal(c.isOpen, func(v []int64) E {
		switch {
		case !acyclic:
			return c.connected(v)
		case connected:
			return c.tree(v)
		}
		return c.forests(v)
	})
}

// These tell apart what is remembered, beside the states of roots.
const (
	ofConnected = -1 - iota
	ofForests
)

func (c *components[E]) remember(kind int, v []int64, sum func() E) E {
	key := binary.AppendVarint(nil, int64(kind))
	for _, k := range v {
		key = binary.AppendVarint(key, k)
	}
	total, ok := c.known[string(key)]
	if !ok {
		total = sum()
		c.known[string(key)] = total
	}
	return total
}

func firstCell(v []int64) int { return slices.IndexFunc(v, func(k int64) bool { return k > 0 }) }

// without returns v less one vertex of a cell.
func without(v []int64, cell int) []int64 {
	v = slices.Clone(v)
	v[cell]--
	return v
}

// splits sums value over the subsets of v that hold its first vertex, each with no edge to the rest.
func (c *components[E]) splits(v []int64, value func(part, rest []int64) E) E {
	first, part, rest := firstCell(v), make([]int64, len(v)), make([]int64, len(v))
	var from func(x int) E
	from = func(x int) E {
		if x == len(v) {
			total := value(part, rest)
			for x := 0; x < len(v) && !c.isZero(total); x++ {
				for y := range v {
					total = c.mul(total, c.apart[x][y](part[x]*rest[y]))
				}
			}
			return total
		}
		total, held := c.zero, Count(x == first)
		for k := held; k <= v[x]; k++ {
			part[x], rest[x] = k, v[x]-k
			total = c.add(total, c.mul(from(x+1), c.choose(v[x]-held, k-held)))
		}
		return total
	}
	return from(0)
}

func (c *components[E]) connected(v []int64) E {
	return c.remember(ofConnected, v, func() E {
		return c.sub(c.ofCells(v), c.splits(v, func(part, rest []int64) E {
			if firstCell(rest) < 0 {
				return c.zero
			}
			return c.mul(c.connected(part), c.ofCells(rest))
		}))
	})
}

func (c *components[E]) forests(v []int64) E {
	if firstCell(v) < 0 {
		return c.one
	}
	return c.remember(ofForests, v, func() E {
		return c.splits(v, func(part, rest []int64) E { return c.mul(c.tree(part), c.forests(rest)) })
	})
}

func (c *components[E]) tree(v []int64) E {
	root := firstCell(v)
	return c.rooted(c.numbers[root][0], without(v, root))
}

// rooted returns the weight of the trees on v and a root in the given state.
func (c *components[E]) rooted(root int, v []int64) E {
	if root == dead {
		return c.zero
	}
	st := c.states[root]
	if firstCell(v) < 0 {
		return c.weightOf(root)
	}
	return c.remember(root, v, func() E {
		return c.splits(v, func(part, rest []int64) E {
			total := c.zero
			for child, k := range part {
				for _, l := range c.links[st.cell][child] {
					if k == 0 || l.number&1 == 0 {
						continue
					}
					below := without(part, child)
					term := c.mul(c.rooted(c.after(c.numbers[child][0], &l.forY), below), c.mul(l.weight, c.choose(k, 1)))
					for y, others := range below {
						term = c.mul(term, c.apart[st.cell][y](others))
					}
					total = c.add(total, c.mul(term, c.rooted(c.after(root, &l.forX), rest)))
				}
			}
			return total
		})
	})
}
