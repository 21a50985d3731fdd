package solver

import "math"

// A weight is a number of layouts, frac × radix^exp. The largest board has
// nearly 2^65536 layouts, and one count can be 2^-10000 of another and still be
// the only one that fits the mine total, so no common scale would do.
//
// Either frac lies in [1, radix), or the weight is the zero value. Rounding
// never makes a weight zero, so zero proves that there is no layout.
//
// Throughout the package, a product that feeds a sum is written float64(x * y).
// That forbids a fused multiply-add, which would round differently on
// processors that have one.
type weight struct {
	frac float64
	exp  int
}

const (
	radixBits = 500 // a product of two fracs must fit a float64
	radix     = 1 << radixBits
)

var one = weight{frac: 1}

func (w weight) isZero() bool { return w.frac == 0 }

func (w weight) plus(v weight) weight {
	if w.exp < v.exp {
		w, v = v, w
	}
	switch w.exp - v.exp {
	case 0:
		w.frac += v.frac
	case 1: // any smaller, and v is lost in rounding
		w.frac += float64(v.frac / radix)
	}
	if w.frac >= radix {
		return weight{w.frac / radix, w.exp + 1}
	}
	return w
}

func (w weight) times(v weight) weight {
	frac := float64(w.frac * v.frac)
	if frac >= radix {
		return weight{frac / radix, w.exp + v.exp + 1}
	}
	if frac == 0 {
		return weight{}
	}
	return weight{frac, w.exp + v.exp}
}

// scaled returns w × num / den. The result must be zero or at least about 1.
func (w weight) scaled(num, den int) weight {
	w = w.times(weight{frac: float64(num) / float64(den)})
	if w.frac < 1 && w.exp > 0 {
		return weight{float64(w.frac * radix), w.exp - 1}
	}
	return w
}

// over returns w / v, for v other than zero. It may round to zero or infinity.
func (w weight) over(v weight) float64 {
	if w.exp == v.exp {
		return w.frac / v.frac
	}
	return math.Ldexp(w.frac/v.frac, (w.exp-v.exp)*radixBits)
}

// binomial returns the number of ways to choose k of n things, for k in [0, n].
func binomial(n, k int) weight {
	ways := one
	for i := range min(k, n-k) {
		ways = ways.scaled(n-i, i+1)
	}
	return ways
}

// addScaled adds src × factor to the start of dst.
func addScaled(dst, src []weight, factor weight) {
	dst = dst[:len(src)]
	for i, w := range src {
		dst[i] = dst[i].plus(w.times(factor))
	}
}

// dot returns the sum of a[i] × b[i] over the length of a.
func dot(a, b []weight) weight {
	var sum weight
	b = b[:len(a)]
	for i, w := range a {
		sum = sum.plus(w.times(b[i]))
	}
	return sum
}

// belowOne is the highest chance of a mine that is not proved.
const belowOne = 1 - 0x1p-53

// odds weighs the layouts in which a cell holds a mine against the others.
type odds struct{ mined, safe weight }

// add counts layouts that put the given number of mines on size alike cells.
// Both sides grow by a factor of size, which keeps them whole numbers.
func (o *odds) add(layouts weight, mines, size int) {
	o.mined = o.mined.plus(layouts.times(weight{frac: float64(mines)}))
	o.safe = o.safe.plus(layouts.times(weight{frac: float64(size - mines)}))
}

// probability returns the chance of a mine. It is 0 or 1 only as a proved fact,
// never by rounding.
func (o odds) probability() float64 {
	switch {
	case o.mined.isZero():
		return 0
	case o.safe.isZero():
		return 1
	}
	return min(max(o.mined.over(o.mined.plus(o.safe)), math.SmallestNonzeroFloat64), belowOne)
}
