// Package populations has models that flip for each individual.
package populations

import (
	"github.com/liftgen/liftgen/rt/prob"
	"gonum.org/v1/gonum/stat/distuv"
)

func count(t *prob.Trace, n int, p float64) (heads int) {
	for range n {
		if t.Flip(p) {
			heads++
		}
	}
	return heads
}

//lift:exact Heads // prob.Law
func heads(t *prob.Trace, n int, p float64) int { return count(t, n, p) }

//lift:exact Majority // distuv.Bernoulli
func majority(t *prob.Trace, n int, p float64) bool { return 2*count(t, n, p) > n }

//lift:exact FromCount // distuv.Beta
func fromCount(t *prob.Trace, n, seen int) float64 {
	p := t.Draw(distuv.Uniform{Min: 0, Max: 1})
	t.Require(count(t, n, p) == seen)
	return p
}

//lift:exact AtLeast // prob.Mixture
func atLeast(t *prob.Trace, n, seen int) float64 {
	p := t.Draw(distuv.Beta{Alpha: 2, Beta: 2})
	t.Require(count(t, n, p) >= seen)
	return p
}

//lift:exact Urn // prob.Categorical
func urn(t *prob.Trace, n int) int { return count(t, n, t.Draw(distuv.Beta{Alpha: 2, Beta: 3})) }

//lift:exact Rate // prob.Law
func rate(t *prob.Trace, n int) float64 { return float64(count(t, n+3, 0.25)) / float64(n+3) }

//lift:exact Hatched // prob.Law
func hatched(t *prob.Trace) int { return count(t, int(t.Draw(distuv.Poisson{Lambda: 4})), 0.4) }

//lift:exact Up // prob.Categorical
func up(t *prob.Trace, failure []float64) (up int) {
	for _, f := range failure {
		if !t.Flip(f) {
			up++
		}
	}
	return up
}

//lift:exact Quorum // distuv.Bernoulli
func quorum(t *prob.Trace, failure []float64, need int) bool { return up(t, failure) >= need }

//lift:exact Outbreak // distuv.Bernoulli
func outbreak(t *prob.Trace, n, positives int) bool {
	outbreak := t.Flip(0.3)
	risk, found := 0.1, 0
	if outbreak {
		risk = 0.6
	}
	for range n {
		fires := 0.05
		if t.Flip(risk) {
			fires = 0.9
		}
		if t.Flip(fires) {
			found++
		}
	}
	t.Require(found == positives)
	return outbreak
}

//lift:exact Sick // []distuv.Bernoulli
func sick(t *prob.Trace, positive []bool) []bool {
	risk := []float64{0.1, 0.5}[t.IntN(2)]
	sick := make([]bool, len(positive))
	for x := range sick {
		sick[x] = t.Flip(risk)
		t.Require(t.Flip(0.8) == (sick[x] == positive[x]))
	}
	return sick
}

//lift:exact Named // distuv.Bernoulli
func named(t *prob.Trace, n, alice, bob int) bool {
	p := t.Draw(distuv.Beta{Alpha: 1, Beta: 1})
	sick := make([]bool, n)
	for x := range n {
		sick[x] = t.Flip(p)
	}
	t.Require(sick[alice])
	return sick[bob]
}

//lift:exact NamedAndCounted // distuv.Bernoulli
func namedAndCounted(t *prob.Trace, n, bob, most int) bool {
	total, answer := 0, false
	for x := range n {
		if t.Flip(0.4) {
			total++
			answer = answer || x == bob
		}
	}
	t.Require(total <= most)
	return answer
}

//lift:exact Anyone // distuv.Bernoulli
func anyone(t *prob.Trace, n int) bool {
	p, some := t.Draw(distuv.Beta{Alpha: 1, Beta: 4}), false
	for range n {
		if t.Flip(p) {
			some = true
		}
	}
	return some
}

//lift:exact AnyoneSoon // distuv.Bernoulli
func anyoneSoon(t *prob.Trace, n int) bool {
	for range n {
		if t.Flip(0.2) {
			return true
		}
	}
	return false
}

//lift:exact Pips // prob.Categorical
func pips(t *prob.Trace, n int) (sum int) {
	for range n {
		sum += 1 + t.IntN(6)
	}
	return sum
}

//lift:exact Vote // distuv.Bernoulli
func vote(t *prob.Trace, seats []int) bool {
	ayes, all := 0, 0
	for _, n := range seats {
		if all += n; t.Flip(0.6) {
			ayes += n
		}
	}
	return 2*ayes > all
}

//lift:exact Weighed // prob.Categorical
func weighed(t *prob.Trace, n int, seen float64) int {
	k := count(t, n, 0.5)
	t.Observe(seen, distuv.Normal{Mu: float64(k), Sigma: 1})
	return k
}

//lift:exact Tries // prob.Law
func tries(t *prob.Trace) (failures int) {
	for !t.Flip(0.3) {
		failures++
	}
	return failures
}

//lift:exact Streak // distuv.Bernoulli
func streak(t *prob.Trace, n int) bool {
	run, found := 0, false
	for range n {
		if t.Flip(0.6) {
			run++
		} else {
			run = 0
		}
		found = found || run >= 2
	}
	return found
}

//lift:exact Queue // prob.Law
func queue(t *prob.Trace, ahead int) (wait float64) {
	for range ahead {
		wait += t.Draw(distuv.Exponential{Rate: 2})
	}
	return wait
}

//lift:exact Visits // distuv.Gamma
func visits(t *prob.Trace, hours []float64, seen int) float64 {
	rate, total := t.Draw(distuv.Gamma{Alpha: 2, Beta: 1}), 0.0
	for _, h := range hours {
		total += t.Draw(distuv.Poisson{Lambda: rate * h})
	}
	t.Require(total == float64(seen))
	return rate
}

//lift:exact Patience // distuv.Beta
func patience(t *prob.Trace, seen []int) float64 {
	p := t.Draw(distuv.Beta{Alpha: 2, Beta: 2})
	for _, n := range seen {
		failures := 0
		for !t.Flip(p) {
			failures++
		}
		t.Require(failures == n)
	}
	return p
}

//lift:exact FirstFault // prob.Categorical
func firstFault(t *prob.Trace, risks []float64) int {
	for i, p := range risks {
		if t.Flip(p) {
			return i
		}
		t.Require(t.Flip(0.8))
	}
	return -1
}
