package randprog

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A Promise is what liftgen must do with the programs of a family. Whatever it
// is, a twin must agree with its source.
type Promise int

// The promises.
const (
	Lifts   Promise = iota // the manual says that they lift
	Either                 // they may be refused
	Refuses                // they must be refused
)

// A Family is a part of the grammar.
type Family struct {
	Name    string
	Promise Promise
	draw    func(*gen) stmt // returns the main loop
}

// Families lists every family.
var Families = slices.Concat(liftable, []Family{
	{"miss/order", Refuses, orderOfWorlds},
	{"miss/writes", Refuses, writes},
	{"miss/unalike", Either, unalike},
	{"miss/entangled", Either, entangled},
	{"miss/float32", Either, narrow},
	{"miss/mixed", Either, anySurvey},
	{"miss/enclosed", Either, forEachIndividual},
	{"miss/mutant", Either, mutant(liftable)},
})

func lifts(name string, draw func(*gen) stmt) Family { return Family{name, Lifts, draw} }

func of(statistics ...statistic) []statistic { return statistics }

// marking returns subsets or assignments.
func marking(g *gen) *world { return pick(g, subsets, assignments, subsets)(g) }

var liftable = []Family{
	lifts("individuals/named", individuals(naming)),
	lifts("individuals/order", individuals(ordering, naming)),
	lifts("individuals/polynomial", individuals(polynomials, ordering, naming)),
	lifts("individuals/remainder", individuals(remainders, naming, ordering)),
	lifts("individuals/data", individuals(data, naming, ordering, polynomials, remainders)),
	lifts("individuals/exit", individuals(exits, naming, ordering, data)),

	lifts("pairs/equal", pairs(pair.sameKey, pair.oneSided)),
	lifts("pairs/order", pairs(pair.inOrder, pair.sameKey, pair.oneSided)),
	lifts("pairs/other", groupedPairs(pair.tangled, pair.inOrder, pair.sameKey)),

	lifts("subsets/counts", survey{world: subsets, lead: setCounts, weights: setWeights}.draw),
	lifts("subsets/overlap", survey{world: twoSubsets, lead: of(overlap), others: of(setSize, outerSetSize, namedIsMarked), weights: of(chance, exponential(overlap))}.draw),
	lifts("subsets/sums", survey{world: subsets, lead: of(markedFold), others: setCounts, weights: setWeights}.draw),
	lifts("subsets/neighbours", survey{world: subsets, lead: of(markedNeighbours), others: setSweeps, weights: of(chance, exponential(markedNeighbours))}.draw),
	lifts("subsets/pairs", survey{world: subsets, lead: of(orderedPairs), others: of(setSize, markedFold), weights: setWeights}.draw),
	lifts("subsets/pointed", survey{world: anonymousSubsets, lead: of(pointedAt), others: setCounts, weights: setWeights}.draw),
	lifts("subsets/linear", survey{world: anonymousSubsets, lead: of(setSize), weights: of(chance), outcome: expectedCut}.draw),
	lifts("subsets/groups", survey{world: describedSubsets, lead: of(floatSum, coupledByKind), others: of(setSize, markedFold), weights: of(chance, energy)}.draw),
	lifts("subsets/table", survey{world: subsets, lead: of(setSize, markedFold, markedCount), others: setSweeps, weights: setWeights, outcome: table}.draw),
	lifts("subsets/search", survey{world: subsets, lead: setSweeps, outcome: anyWorld, safe: true}.draw),

	lifts("assignments/counts", survey{world: assignments, lead: valueCounts, weights: valueWeights}.draw),
	lifts("assignments/alike", survey{world: bins, lead: of(occupancy, collisions), weights: of(exponential(collisions))}.draw),
	lifts("assignments/data", survey{world: describedBins, lead: of(overCapacity), others: of(occupancy), weights: of(valueChance)}.draw),
	lifts("assignments/sweep", survey{world: assignments, lead: valueSweeps, weights: valueWeights}.draw),
	lifts("assignments/table", survey{world: assignments, lead: of(markedCount, valueFold), weights: valueWeights, outcome: table}.draw),

	lifts("graphs/pairs", survey{world: layout{}.world, lead: webEvidence, weights: pairWeights, weighed: true, outcome: webTotals}.draw),
	lifts("graphs/quantifier", survey{
		world: layout{}.world, outcome: webTotals,
		lead:    of(whoHas(witnessed), noPair, noneAlone, whoHas(bothWays(witnessed), relayed), namedHas(witnessed), whoHas(witnessed)),
		others:  webEvidence,
		weights: of(rewarded(witnessed), pairChance, pairEnergy, times(pairChance, rewarded(witnessed))),
	}.draw),
	lifts("graphs/degree", survey{
		world: layout{alike: true}.world, outcome: anyOutcome(webTotals, expectedDegree, webTotals),
		lead:    of(whoHas(degreeFits), whoHas(bothWays(degreeFits)), degreeSlice, topDegree, namedHas(degreeFits), whoHas(degreeFits)),
		others:  slices.Concat(webEvidence, of(noPair, edgeCount)),
		weights: slices.Concat(edgeWeights, of(rewarded(degreeFits))),
	}.draw),
	lifts("graphs/len", survey{
		world: layout{}.world, outcome: anyOutcome(someTotals, expectedCounts, edgeTable, histogram, webTotals),
		lead:    of(edgeCount, edgesAgainstSize, edgeCount),
		others:  slices.Concat(webEvidence, of(noPair, pairCount, whoHas(witnessed))),
		weights: edgeWeights,
	}.draw),
	lifts("graphs/shape", survey{
		world: layout{alike: true, square: true}.world, outcome: anyOutcome(webTotals, edgeTable, expectedCounts, webTotals),
		lead:    of(shape),
		others:  slices.Concat(of(edgeCount, noPair), webEvidence, of(whoHas(witnessed, degreeFits))),
		weights: edgeWeights,
	}.draw),
	lifts("graphs/permutation", anyOf(
		survey{world: permutations, lead: of(whoMoves(stays), whoMoves(returns), whoMoves(crosses)), others: of(namedMoves), weights: of(moveChance(stays, crosses)), outcome: mappingTotals}.draw,
		survey{world: permutations, lead: of(firstPositions, whoMoves(rises), namedMoves), others: of(whoMoves(stays)), weights: of(moveChance(stays, crosses)), outcome: mappingTotals}.draw,
		survey{world: permutations, lead: of(inversions), weights: of(exponential(inversions)), outcome: anyOutcome(someTotals, histogram), alone: true}.draw,
		survey{world: selfAssignments, lead: of(whoMoves(returns), whoMoves(stays), whoMoves(settles, crosses)), others: of(namedMoves), weights: of(moveChance(stays, returns)), outcome: mappingTotals}.draw,
	)),

	lifts("two-loops", oneAfterAnother(
		survey{world: subsets, lead: setSweeps, weights: setWeights}.draw,
		survey{world: assignments, lead: valueCounts, weights: valueWeights}.draw,
		individuals(ordering, naming),
	)),

	lifts("idiom/scratch-slice", survey{world: bins, lead: of(loadSlice), others: of(occupancy), weights: of(valueChance)}.draw),
	lifts("idiom/scratch-map", survey{world: bins, lead: of(loadMap, distinct), weights: of(valueChance)}.draw),
	lifts("idiom/seen", survey{world: bins, lead: of(repeats), others: of(distinct), weights: of(valueChance)}.draw),
	lifts("idiom/filter", survey{world: probedBins, lead: of(filter), alone: true}.draw),
	lifts("idiom/groups", survey{world: grid, lead: of(groupTally, groupLoads), others: of(setSize), weights: of(chance), alone: true}.draw),
	lifts("idiom/racks", survey{world: racks, lead: of(inMarkedRack), others: of(setSize, outerSetSize), weights: of(chance)}.draw),
	lifts("idiom/map-input", mapInput),
	lifts("idiom/map-evidence", survey{world: marking, lead: of(evidence), others: of(markedCount, namedIsMarked), weights: of(chance, energy)}.draw),
	lifts("idiom/map-result", survey{world: marking, lead: of(markedCount, markedFold), others: valueCounts, weights: of(chance), outcome: histogram}.draw),
	lifts("idiom/state", survey{world: marking, lead: stateful, others: of(markedCount), weights: of(chance)}.draw),
	lifts("idiom/marginals", survey{world: marking, lead: valueCounts, others: of(markedFold), weights: of(chance, energy), outcome: marginals}.draw),
	lifts("idiom/forestalled", forestalled),
}

// A Program is an annotated function, apart from its [Spelling].
type Program struct {
	Name string
	// MaxSize is the largest size of input on which the source is still quick.
	MaxSize int

	params  []variable
	body    []stmt
	results []expr
	writes  bool // whether it changes an argument, so that a range value may be out of date
}

// Twin returns the name of the program's twin.
func (p *Program) Twin() string { return strings.ToUpper(p.Name[:1]) + p.Name[1:] }

func newGen(t *rapid.T) *gen { return &gen{t: t, names: map[string]int{}, maxSize: 6} }

// Program returns the family's program for a seed, which is not negative.
func (f Family) Program(seed int) *Program {
	return rapid.Custom(func(t *rapid.T) *Program {
		g := newGen(t)
		main := f.draw(g)
		return &Program{
			Name: fmt.Sprint("prog", seed), MaxSize: g.maxSize,
			params: g.params, body: slices.Concat(g.before, block(main), g.after), results: g.results, writes: g.writes,
		}
	}).Example(seed)
}
