package algebra

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/big"
	"math/bits"

	"github.com/liftgen/liftgen/internal/term"
)

// A term is a rational function of its atoms: data, logarithms, loops. Multiplying
// that out to see whether it vanishes could take exponential time. So it is evaluated
// modulo a prime p, with a hash for each atom. By the lemma of Schwartz and Zippel, one
// of degree d that is not identically 0 vanishes with probability at most d/p.
//
// "if c then x else y" is h·x + (1-h)·y for an atom h, so what holds for every h
// holds for both branches.

const prime = 1<<61 - 1

// IsZero reports whether t is identically 0, wherever it is finite.
func (a *Algebra) IsZero(t *term.Term) bool { return a.fingerprint(t) == 0 }

// Same reports whether x and y are identically equal, wherever they are finite.
func (a *Algebra) Same(x, y *term.Term) bool { return a.fingerprint(x) == a.fingerprint(y) }

func (a *Algebra) fingerprint(t *term.Term) uint64 {
	f, ok := a.prints[t]
	if !ok {
		a.Spend(1)
		f = a.fingerprintAnew(t)
		a.prints[t] = f
	}
	return f
}

func (a *Algebra) fingerprintAnew(t *term.Term) uint64 {
	switch f, _ := t.Float64(); {
	case t.Num != nil:
		return residue(t.Num)
	case t.Op == term.Const && a.Finite(t) == a.True:
		return residue(new(big.Rat).SetFloat64(f))
	case t.Op == term.Convert && t.Kind() == term.Real:
		if t.Args[0].Kind().Exact() {
			return a.fingerprint(t.Args[0])
		}
	case t.Kind() != term.Real && !t.Kind().Exact():
	case t.Op == term.Add:
		var sum uint64
		for _, arg := range t.Args {
			sum = (sum + a.fingerprint(arg)) % prime
		}
		return sum
	case t.Op == term.If:
		h := hash(a.canonical(t.Args[0]).ID())
		return (mulMod(h, a.fingerprint(t.Args[1])) + mulMod(prime+1-h, a.fingerprint(t.Args[2]))) % prime
	case t.Op == term.Mul && t.Kind().Exact():
		all := uint64(1)
		for _, arg := range t.Args {
			all = mulMod(all, a.fingerprint(arg))
		}
		return all
	case t.Op == term.Log, t.Op == term.Exp, t.Op == term.Special:
		return hash(t.Op, t.Text, a.fingerprint(t.Args[0]))
	case t.Kind() == term.Real:
		if p := a.factors(t); len(p.powers) != 1 || p.powers[0].Base != t {
			return a.productPrint(p)
		}
	}
	return hash(a.canonical(t).ID())
}

func (a *Algebra) productPrint(p product) uint64 {
	all := residue(p.coef)
	for _, f := range p.powers {
		base := a.fingerprint(f.Base)
		whole, rest := new(big.Int).DivMod(f.Exponent.Num(), f.Exponent.Denom(), new(big.Int))
		if rest.Sign() != 0 || base == 0 && whole.Sign() < 0 {
			all = mulMod(all, hash(base, rest, f.Exponent.Denom()))
		}
		if base != 0 || whole.Sign() > 0 {
			all = mulMod(all, new(big.Int).Exp(new(big.Int).SetUint64(base), whole, bigPrime).Uint64())
		}
	}
	return all
}

var bigPrime = big.NewInt(prime)

func residue(r *big.Rat) uint64 {
	n := new(big.Int).ModInverse(r.Denom(), bigPrime)
	if n == nil {
		return hash(r)
	}
	return n.Mod(n.Mul(n, r.Num()), bigPrime).Uint64()
}

func mulMod(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return bits.Rem64(hi, lo, prime)
}

// hash is the same in every run, so that the output is too.
func hash(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return binary.BigEndian.Uint64(sum[:]) % prime
}
