package solver

import (
	"math"
	"math/big"
	"testing"
)

func TestBinomialMatchesExactArithmetic(t *testing.T) {
	t.Parallel()
	for _, test := range [][2]int{{0, 0}, {8, 3}, {480, 99}, {506, 253}, {5000, 4999}, {MaxCells, 13_000}, {MaxCells, MaxCells / 2}} {
		n, k := test[0], test[1]
		w := binomial(n, k)
		got := new(big.Float).SetMantExp(big.NewFloat(w.frac), w.exp*radixBits)
		want := new(big.Float).SetInt(new(big.Int).Binomial(int64(n), int64(k)))
		if ratio, _ := got.Quo(got, want).Float64(); math.Abs(ratio-1) > 1e-11 {
			t.Errorf("binomial(%d, %d) is %v times the true value", n, k, ratio)
		}
	}
}

func TestRoundingNeverMakesACertainty(t *testing.T) {
	huge := binomial(MaxCells, MaxCells/2)
	for _, o := range []odds{{mined: one, safe: huge}, {mined: huge, safe: one}} {
		if p := o.probability(); !(0 < p && p < 1) {
			t.Errorf("%v gives %v", o, p)
		}
	}
}
