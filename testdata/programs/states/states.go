// Package states carries a little state along the population.
package states

import (
	"math"
	"math/big"

	"github.com/liftgen/liftgen/rt"
)

func chance(s rt.Set, n int, p float64) float64 {
	return math.Pow(p, float64(s.Len())) * math.Pow(1-p, float64(n-s.Len()))
}

//lift:gen Alarm // O(n·sums)
func alarm(n, run int, p float64) (sum float64) {
	for failed := range rt.Subsets(n) {
		streak, rang := 0, false
		for i := range n {
			if failed.Has(i) {
				streak++
			} else {
				streak = 0
			}
			if streak >= run {
				rang = true
			}
		}
		if rang {
			sum += chance(failed, n, p)
		}
	}
	return sum
}

//lift:gen AlarmAtOnce // O(n·sums)
func alarmAtOnce(n, run int, p float64) (sum float64) {
	for failed := range rt.Subsets(n) {
		if hasRun(failed, n, run) {
			sum += chance(failed, n, p)
		}
	}
	return sum
}

func hasRun(s rt.Set, n, run int) bool {
	streak := 0
	for i := 0; i < n; i++ {
		switch {
		case !s.Has(i):
			streak = 0
		case streak+1 == run:
			return true
		default:
			streak++
		}
	}
	return false
}

//lift:gen Longest // O(n·sums)
func longest(n int) []*big.Int {
	ways := make([]*big.Int, max(n, 0)+1)
	for k := range ways {
		ways[k] = new(big.Int)
	}
	for s := range rt.Subsets(n) {
		streak, best := 0, 0
		for i := range n {
			if s.Has(i) {
				streak++
				best = max(best, streak)
			} else {
				streak = 0
			}
		}
		ways[best].Add(ways[best], big.NewInt(1))
	}
	return ways
}

//lift:gen LongestBelow // O(len(flake)·sums)
func longestBelow(flake []float64, limit int) (sum float64) {
	for s := range rt.Subsets(len(flake)) {
		streak, best, w := 0, 0, 1.0
		for i, p := range flake {
			if s.Has(i) {
				w *= p
				if streak++; streak > best {
					best = streak
				}
			} else {
				w *= 1 - p
				streak = 0
			}
		}
		if best < limit {
			sum += w
		}
	}
	return sum
}

//lift:gen Ballot // O(n·sums)
func ballot(n int) (count int) {
votes:
	for yes := range rt.Subsets(n) {
		lead := 0
		for i := range n {
			if yes.Has(i) {
				lead++
			} else {
				lead--
			}
			if lead < 0 {
				continue votes
			}
		}
		if lead == 0 {
			count++
		}
	}
	return count
}

//lift:gen Ruin // O(n·sums)
func ruin(n, start, goal int, p float64) (broke, turns float64) {
	for wins := range rt.Subsets(n) {
		cash, played := start, 0
		for i := 0; i < n && cash > 0 && cash < goal; i++ {
			played++
			if wins.Has(i) {
				cash++
			} else {
				cash--
			}
		}
		if cash == 0 {
			broke += chance(wins, n, p)
		}
		turns += chance(wins, n, p) * float64(played)
	}
	return broke, turns
}

//lift:gen Bucket // O(n·sums)
func bucket(n, size, refill int, p float64) (dropped float64) {
	for arrives := range rt.Subsets(n) {
		tokens, drops := size, 0
		for i := range n {
			if i%3 == 0 {
				tokens = min(size, tokens+refill)
			}
			if !arrives.Has(i) {
				continue
			}
			if tokens > 0 {
				tokens--
			} else {
				drops++
			}
		}
		dropped += float64(drops) * chance(arrives, n, p)
	}
	return dropped
}

//lift:gen Breaker // O(n·sums)
func breaker(n int, healthy, degraded float64) (open float64) {
	for fails := range rt.Subsets(n) {
		w, strikes, tripped := 1.0, 0, false
		for i := range n {
			p := healthy
			if strikes > 0 {
				p = degraded
			}
			if fails.Has(i) {
				w *= p
				strikes = min(strikes+1, 3)
			} else {
				w *= 1 - p
				strikes = max(strikes-1, 0)
			}
			tripped = tripped || strikes == 3
		}
		if tripped {
			open += w
		}
	}
	return open
}

//lift:gen FirstFailure // O(len(p))
func firstFailure(p []float64) (mean float64) {
	for fails := range rt.Subsets(len(p)) {
		w, cost := 1.0, 0.0
		for i := range p {
			if fails.Has(i) {
				w *= p[i]
			} else {
				w *= 1 - p[i]
			}
		}
		for i := range p {
			if fails.Has(i) {
				break
			}
			cost += p[i]
		}
		mean += w * cost
	}
	return mean
}

//lift:gen SameRoll // O(n·sides²·sums)
func sameRoll(n, sides, run int) (count uint64) {
	for rolls := range rt.Assignments(n, sides) {
		last, streak, found := -1, 0, false
		for i := range n {
			if v := rolls.At(i); v == last {
				streak++
			} else {
				last, streak = v, 1
			}
			found = found || streak >= run
		}
		if found {
			count++
		}
	}
	return count
}

//lift:gen Records // O(m·n·sums)
func records(n, m int) (total int) {
	for f := range rt.Assignments(n, m) {
		best := -1
		for i := range n {
			if f.At(i) > best {
				best = f.At(i)
				total++
			}
		}
	}
	return total
}

//lift:gen Gaps // O(n·sums)
func gaps(n, least int) (count int) {
	for s := range rt.Subsets(n) {
		prev, ok := -1, true
		for x := range s.All() {
			if prev >= 0 && x-prev < least {
				ok = false
			}
			prev = x
		}
		if ok {
			count++
		}
	}
	return count
}

//lift:gen Ranks // O(n·sums)
func ranks(n int) (total int) {
	for s := range rt.Subsets(n) {
		rank := 0
		for range s.All() {
			rank++
			total += rank
		}
	}
	return total
}

//lift:gen Admitted // O(len(size)·sums)
func admitted(size []int, room int) (total int) {
	for s := range rt.Subsets(len(size)) {
		used := 0
		for x := range s.All() {
			if used+size[x] > room {
				break
			}
			used += size[x]
		}
		total += used
	}
	return total
}

//lift:gen Waiting // O(len(length)·sums)
func waiting(length []int) (total int) {
	for s := range rt.Subsets(len(length)) {
		for x := range s.All() {
			for y := range x {
				if s.Has(y) {
					total += length[y]
				}
			}
		}
	}
	return total
}

//lift:gen Pattern // O(n·sums)
func pattern(n int, want uint8) (count int) {
	for s := range rt.Subsets(n) {
		var window uint8
		for i := range n {
			window = window << 1 & 7
			if s.Has(i) {
				window |= 1
			}
			if window == want {
				count++
				break
			}
		}
	}
	return count
}

//lift:gen FinalStreak // O(n·sums)
func finalStreak(n int) (best, sum int) {
	for s := range rt.Subsets(n) {
		streak := 0
		for i := range n {
			streak++
			if !s.Has(i) {
				streak = 0
			}
		}
		best, sum = max(best, streak), sum+streak
	}
	return best, sum
}

//lift:gen ExitBeforePanic // O(n·sums)
func exitBeforePanic(n int, cost []int) (count int) {
	for s := range rt.Subsets(n) {
		for x := range n {
			if s.Has(x) || x == 2 {
				break
			}
			if cost[x] > 1 {
				count++
			}
		}
	}
	return count
}

//lift:gen SkipsIndex // O(n)
func skipsIndex(n int, flagged []bool) (count int) {
	for s := range rt.Subsets(n) {
		found := false
		for x := range n {
			found = found || !s.Has(x) || flagged[x]
		}
		if found {
			count++
		}
	}
	return count
}

//lift:gen Backward // O(n·sums)
func backward(n, run int) (count int) {
	for s := range rt.Subsets(n) {
		streak := 0
		for i := n - 1; i >= 0; i-- {
			if streak++; !s.Has(i) {
				streak = 0
			}
			if streak > run {
				count += i
				break
			}
		}
	}
	return count
}

//lift:gen Window // O((from+n+to)·sums)
func window(n, from, to int) (count int) {
	for s := range rt.Subsets(n) {
		streak := 0
		for i := from; i < to; i++ {
			if streak++; s.Has(i) {
				streak = 0
			}
			if streak == 2 {
				count++
			}
		}
	}
	return count
}

//lift:gen HasZero // O(len(values))
func hasZero(n int, values []int) bool {
	for i := range n {
		if values[i] == 0 {
			return true
		}
	}
	return false
}

//lift:gen SumUntil // O(len(xs) + len(ys))
func sumUntil(n int, xs, ys []int) (sum int) {
	for i := range n {
		if xs[i] < 0 {
			break
		}
		sum += ys[i]
	}
	return sum
}

//lift:gen FirstZero // O(len(values))
func firstZero(n int, values []int) int {
	for i := 1; i < n; i++ {
		if values[i-1] == 0 {
			return i
		}
	}
	return -1
}

//lift:gen Series // O(n·sums)
func series(n, need int, p float64) (won float64) {
	for games := range rt.Subsets(n) {
		us, them := 0, 0
		for g := range n {
			if games.Has(g) {
				us++
			} else {
				them++
			}
			if us == need || them == need {
				break
			}
		}
		if us == need {
			won += chance(games, n, p)
		}
	}
	return won
}

//lift:gen Stockouts // O(days·most·sums)
func stockouts(days, most, reorder, full int) (lost int) {
	for demand := range rt.Assignments(days, most) {
		stock := full
		for d := range days {
			sold := min(demand.At(d), stock)
			lost += demand.At(d) - sold
			if stock -= sold; stock <= reorder {
				stock = full
			}
		}
	}
	return lost
}

//lift:gen Backoff // O(sums·tries)
func backoff(tries, base, limit int, p float64) (mean float64) {
	for fails := range rt.Subsets(tries) {
		delay, waited := base, 0
		for i := range tries {
			if !fails.Has(i) {
				break
			}
			waited += delay
			delay = min(2*delay, limit)
		}
		mean += float64(waited) * chance(fails, tries, p)
	}
	return mean
}
