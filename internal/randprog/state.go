package randprog

import "go/token"

// This file has the statistics that carry a little state along the population.

var stateful = []statistic{streak, balance, previous}

// carry returns a stat of a state that starts at first. Each turn takes a step,
// and the stat is the most that level has been, or whether or how often a test of it held.
func (w *world) carry(state variable, first expr, l loop, level expr, afterwards ...stmt) stat {
	v, start := w.fresh("peak", intType), num(0)
	var watch stmt
	switch cond := w.order(level, w.bound()); w.between(0, 3) {
	case 0:
		watch = fold{v, most, level}
	case 1:
		watch = when(cond, increment(v))
	case 2:
		v.t, start = boolType, no
		watch = fold{v, some, cond}
	default:
		v.t, start = boolType, no
		watch = when(cond, assign{v, yes}, jump{token.BREAK, l.x})
	}
	l.body = append(append(l.body, watch), afterwards...)
	return stat{block(compute{v, start, block(let{state, first}, l)}), v}
}

func streak(w *world) stat {
	run := w.fresh("streak", intType)
	return w.carry(run, num(0), w.each(func(x variable) []stmt {
		return block(branch{w.marked(w.whom(x)), block(increment(run)), block(assign{run, num(0)})})
	}), run)
}

func balance(w *world) stat {
	funds := w.fresh("balance", intType)
	l := w.each(func(x variable) []stmt {
		gain := w.small()
		if w.hasData {
			gain = w.intOf(x)
		}
		return block(branch{w.marked(x), block(fold{funds, sum, gain}), block(fold{funds, sum, num(-1)})})
	})
	if w.oneIn(2) {
		return w.carry(funds, w.bound(), l, funds)
	}
	l.body = append(l.body, when(lt(funds, num(0)), jump{token.CONTINUE, w.v}))
	return stat{block(let{funds, w.bound()}, l), funds}
}

// previous looks at the gap between each marked individual and the one before.
func previous(w *world) stat {
	last, x := w.fresh("previous", intType), w.individual()
	l := upTo(x, w.size, when(not(w.marked(x)), jump{token.CONTINUE, x}))
	if w.v.t == setType {
		l = loop{x: x, over: membership{w.v, w.size}}
	}
	return w.carry(last, num(-1), l, sub(x, last), assign{last, x})
}
