// Package exact plans //lift:exact: it integrates a model's draws out, and
// recognises the distribution that is left for its result.
//
// The logarithm of a model's density is a sum of factors, each under its tests and
// loops (factor.go). A search takes the draws out one at a time, in an order that
// works (solve.go):
//
//   - A draw that nothing reads integrates to 1.
//   - One that a Given determines is solved for, with the Jacobian (given.go).
//   - A continuous one has its support read off the tests (bounds.go), and its
//     density recognised in package family's table. The normaliser stays (recognise.go).
//   - A discrete one is recognised too, or else summed over (discrete.go).
//   - The draws of a loop are taken out of one abstract turn (plate.go), or if each
//     turn reads the last, by a message that the loop carries (chain.go). Flips
//     that are added up become a count, or a world for the loop planner (counts.go).
//
// With no draw left, that is the evidence. For the posterior the result becomes one
// more draw, the last to go, which leaves its family in the term (posterior.go). What
// remains has no draws, and goes to the planner of loops like any twin's source.
//
// The method is that of Hakaru: Jacques Carette and Chung-chieh Shan, "Simplifying
// probabilistic programs using computer algebra", and Chung-chieh Shan and Norman
// Ramsey, "Exact Bayesian inference by symbolic disintegration".
package exact
