// Package randprog writes random annotated functions, to test liftgen with.
//
// A [Program] is a typed syntax tree (tree.go) that a [Family] draws from a
// seed. A [Spelling] prints it in one of the many ways that mean the same. The
// package's test lifts several spellings of each program, which must get one
// verdict and one cost, and runs one twin against its source:
//
//	go test ./internal/randprog                                a few hundred programs
//	go test ./internal/randprog -v -timeout 0 -programs 20000  a campaign
//	go test ./internal/randprog -v -family pairs -refusals     why some do not lift
//
// The grammar follows the manual, not the planner: a liftable program that is
// refused is a finding, and no reason to change the grammar.
//
// # No false alarms
//
// A twin may differ from its source where the source overflows, rounds, or
// depends on an unspecified order. The grammar keeps clear of all three:
//
//   - A product of signed integers is only ever returned. So either it fits,
//     and the source's wrapping did no harm, or the twin reports an overflow.
//   - Floats are short binary fractions, whose sums and small products are
//     exact. Terms that do round, such as exponentials, are never negative.
//   - A loop over worlds or over a map is left early only if nothing in it can panic.
//
// # Adding to it
//
// A family is one line of [Families]. A kind of world is a function that returns
// a world, and a list of the statistics that a body may take of it; see subsets.go.
// Graphs and relations also have a web, which says who their pairs are; see graphs.go.
package randprog
