package prob

// An Exact is a posterior in closed form.
type Exact[D any] struct {
	// Dist is the distribution of the model's result, given its evidence.
	Dist D
	// LogEvidence is the logarithm of the probability, or the density, of that
	// evidence: the marginal likelihood by which models are compared.
	LogEvidence float64
}
