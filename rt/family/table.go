// Package family is the table of the distributions that //lift:exact recognises,
// with the integrals that its generated code needs. Only generated code, package
// prob and liftgen itself should call it.
package family

import (
	"math"

	"github.com/liftgen/liftgen/rt/num"
)

// A Family is a set of densities h(z) that solve one linear equation.
//
// On an interval that is h′ = (Σ cⱼ·tⱼ′)·h, where the tⱼ are its Terms: the
// partial fractions of h′/h, integrated. So log h = Σ cⱼ·tⱼ. On the natural
// numbers it is (z+1)·h(z+1) = c·Ratio·h(z), and h(0) is 1.
//
// The strings are formulas in Go's syntax, which the generator reads. They may use
// the coefficients c0, c1 and c, what Terms and Ratio leave open, and the Params.
type Family struct {
	Name     string
	Terms    []string // a k in one of them stands for any exponent
	Ratio    string   // an n or r in it stands for any number
	Min, Max float64  // the support
	Params   []Param
	// Proper says when the integral over the whole support is finite.
	Proper string
	// The family's kernel is a density of z/Unit. Offset is log h less the logarithm
	// of that kernel, and Total is the logarithm of the kernel's whole integral.
	Unit, Offset, Total string
	// Distuv is gonum's literal for shift + scale·z/Unit. Where it does not
	// mention the shift that must be 0, and likewise the scale 1. Only abs(scale) may be negative.
	Distuv string

	// LogKernel returns the logarithm of the kernel at a point of the support.
	LogKernel func(r *num.Run, params []num.Real, z num.Real) num.Real
	// Integral returns the integral or sum of zᵐ times the kernel from lo to hi,
	// both included, for an m of 0, 1 or 2.
	Integral func(r *num.Run, params []num.Real, m int, lo, hi num.Real) num.Real
}

// A Param is a parameter of a family, and its formula.
type Param struct{ Name, Value string }

var inf = math.Inf(1)

// Table lists the families. A density gets the first that fits it whole, or
// failing that the first that fits it truncated.
var Table = []*Family{{
	Name: "Uniform", Max: 1, // 1
	Distuv: "Uniform{Min: shift, Max: shift + scale}",

	LogKernel: uniformLog, Integral: uniformIntegral,
}, {
	Name: "Exponential", Terms: []string{"z"}, Max: inf, // exp(-Rate·z)
	Params: []Param{{"Rate", "-c0"}},
	Proper: "Rate > 0", Total: "-log(Rate)",
	Distuv: "Exponential{Rate: Rate}",

	LogKernel: exponentialLog, Integral: exponentialIntegral,
}, {
	Name: "Normal", Terms: []string{"z", "z*z"}, Min: -inf, Max: inf, // exp(-(z-Mu)²/2Sigma²)
	Params: []Param{{"Mu", "-c0/(2*c1)"}, {"Sigma", "sqrt(-1/(2*c1))"}},
	Proper: "c1 < 0", Offset: "-c0*c0/(4*c1)", Total: "log(-pi/c1)/2",
	Distuv: "Normal{Mu: shift + scale*Mu, Sigma: abs(scale)*Sigma}",

	LogKernel: normalLog, Integral: normalIntegral,
}, {
	Name: "Pareto", Terms: []string{"log(z)"}, Min: 1, Max: inf, // z^(-Alpha-1)
	Params: []Param{{"Alpha", "-c0-1"}},
	Proper: "Alpha > 0", Total: "-log(Alpha)",
	Distuv: "Pareto{Xm: scale, Alpha: Alpha}",

	LogKernel: paretoLog, Integral: paretoIntegral,
}, {
	Name: "Power", Terms: []string{"log(z)"}, Max: inf, // z^(Alpha-1)
	Params: []Param{{"Alpha", "c0+1"}},
	Proper: "false",

	LogKernel: powerLog, Integral: powerIntegral,
}, {
	Name: "Beta", Terms: []string{"log(z)", "log(1-z)"}, Max: 1, // z^(Alpha-1)·(1-z)^(Beta-1)
	Params: []Param{{"Alpha", "c0+1"}, {"Beta", "c1+1"}},
	Proper: "Alpha > 0 && Beta > 0", Total: "lgamma(Alpha) + lgamma(Beta) - lgamma(Alpha+Beta)",
	Distuv: "Beta{Alpha: Alpha, Beta: Beta}",

	LogKernel: betaLog, Integral: betaIntegral,
}, {
	Name: "Gamma", Terms: []string{"log(z)", "z"}, Max: inf, // z^(Alpha-1)·exp(-Beta·z)
	Params: []Param{{"Alpha", "c0+1"}, {"Beta", "-c1"}},
	Proper: "Alpha > 0 && Beta > 0", Total: "lgamma(Alpha) - Alpha*log(Beta)",
	Distuv: "Gamma{Alpha: Alpha, Beta: Beta}",

	LogKernel: gammaLog, Integral: gammaIntegral,
}, {
	Name: "InverseGamma", Terms: []string{"log(z)", "1/z"}, Max: inf, // z^(-Alpha-1)·exp(-Beta/z)
	Params: []Param{{"Alpha", "-c0-1"}, {"Beta", "-c1"}},
	Proper: "Alpha > 0 && Beta > 0", Total: "lgamma(Alpha) - Alpha*log(Beta)",
	Distuv: "InverseGamma{Alpha: Alpha, Beta: Beta}",

	LogKernel: inverseGammaLog, Integral: inverseGammaIntegral,
}, {
	Name: "GeneralizedGamma", Terms: []string{"log(z)", "pow(z, k)"}, Max: inf, // z^(Alpha·K-1)·exp(-Beta·z^K)
	Params: []Param{{"Alpha", "(c0+1)/k"}, {"Beta", "-c1"}, {"K", "k"}},
	Proper: "Alpha > 0 && Beta > 0", Total: "lgamma(Alpha) - Alpha*log(Beta) - log(abs(K))",

	LogKernel: generalizedGammaLog, Integral: generalizedGammaIntegral,
}, {
	Name: "LogNormal", Terms: []string{"log(z)", "log(z)*log(z)"}, Max: inf, // exp(-(log z-Mu)²/2Sigma²)/z
	Params: []Param{{"Mu", "-(c0+1)/(2*c1)"}, {"Sigma", "sqrt(-1/(2*c1))"}},
	Proper: "c1 < 0", Offset: "-(c0+1)*(c0+1)/(4*c1)", Total: "log(-pi/c1)/2",
	Distuv: "LogNormal{Mu: Mu, Sigma: Sigma}",

	LogKernel: logNormalLog, Integral: logNormalIntegral,
}, {
	Name: "BetaPrime", Terms: []string{"log(z)", "log(1+z)"}, Max: inf, // z^(Alpha-1)·(1+z)^(-Alpha-Beta)
	Params: []Param{{"Alpha", "c0+1"}, {"Beta", "-c0-c1-1"}},
	Proper: "Alpha > 0 && Beta > 0", Total: "lgamma(Alpha) + lgamma(Beta) - lgamma(Alpha+Beta)",

	LogKernel: betaPrimeLog, Integral: betaPrimeIntegral,
}, {
	Name: "StudentsT", Terms: []string{"log(1+z*z)"}, Min: -inf, Max: inf, // (1+z²/Nu)^(-(Nu+1)/2)
	Params: []Param{{"Nu", "-2*c0-1"}},
	Proper: "Nu > 0", Unit: "1/sqrt(Nu)", Total: "log(Nu*pi)/2 + lgamma(Nu/2) - lgamma((Nu+1)/2)",
	Distuv: "StudentsT{Mu: shift, Sigma: abs(scale), Nu: Nu}",

	LogKernel: studentsTLog, Integral: studentsTIntegral,
}, {
	// The kernels from here on are probabilities, so their Total is 0.
	Name: "Poisson", Ratio: "1", Max: inf, // exp(-Lambda)·Lambda^z/z!
	Params: []Param{{"Lambda", "c"}},
	Offset: "c",
	Distuv: "Poisson{Lambda: Lambda}",

	LogKernel: poissonLog, Integral: poissonSum,
}, {
	Name: "Binomial", Ratio: "n-z", Max: inf, // C(N,z)·P^z·(1-P)^(N-z)
	Params: []Param{{"N", "n"}, {"P", "1/(1+1/c)"}},
	Offset: "n*log(1+c)",
	Distuv: "Binomial{N: N, P: P}",

	LogKernel: binomialLog, Integral: binomialSum,
}, {
	Name: "NegativeBinomial", Ratio: "z+r", Max: inf, // C(z+R-1,z)·Odds^z/(1+Odds)^(z+R)
	Params: []Param{{"R", "r"}, {"Odds", "c/(1-c)"}},
	Proper: "R > 0 && 1-c > 0", Offset: "-r*log(1-c)",

	LogKernel: negativeBinomialLog, Integral: negativeBinomialSum,
}}
