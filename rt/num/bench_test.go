package num

import "testing"

var (
	sinkInt  Int
	sinkReal Real
)

func BenchmarkInt(b *testing.B) {
	for i := range b.N {
		n := I(int64(i & 0xfffff))
		sinkInt = I(Fit[int64](n.Mul(n.Add(I(1))).Mul(n.Add(I(2))).Quo(I(6))))
	}
}

func BenchmarkRefine(b *testing.B) {
	for range b.N {
		var r Run
		r.Refine(func() {})
	}
}

func BenchmarkChoose(b *testing.B) {
	for b.Loop() {
		new(Run).Choose(I(1e6), I(5e5))
	}
}

func BenchmarkReal(b *testing.B) {
	for _, pass := range []struct {
		name string
		prec int32
	}{{"first", 0}, {"second", secondPrec}} {
		r := atPrecision(pass.prec)
		x, y := third(r), r.Real(2).Sqrt()
		for _, op := range []struct {
			name string
			f    func()
		}{
			{"Add", func() { sinkReal = x.Add(y) }},
			{"Sub", func() { sinkReal = x.Sub(y) }},
			{"Mul", func() { sinkReal = x.Mul(y) }},
			{"Quo", func() { sinkReal = x.Quo(y) }},
			{"Exp", func() { sinkReal = x.Exp() }},
			{"Log", func() { sinkReal = x.Log() }},
			{"PowInt", func() { sinkReal = x.PowInt(I(3e9)) }},
			{"RealChoose", func() { sinkReal = r.RealChoose(I(1e6), I(4e5)) }},
		} {
			b.Run(pass.name+"/"+op.name, func(b *testing.B) {
				for range b.N {
					op.f()
				}
			})
		}
	}
}
