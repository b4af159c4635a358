package values_test

import "testing"

// This test is for running under GOOS=js and on arm64 too.
func TestScriptsCalculateTheSameBitsEverywhere(t *testing.T) {
	got := output(t, `local hash = 0
	local function take(...)
		for _, x in ipairs({ ... }) do hash = (hash * 31 + math.frexp(x) * 2^53 % 65521) % 1000000007 end
	end
	for i = 1, 40 do
		local x, y = i / 7, 1 / (i + 0.3)
		take(x^y, x^i, math.pow(y, x), math.exp(x), math.log(x), math.log(x, 2), math.log(x, 3), math.log10(x))
		take(math.sin(x), math.cos(x), math.tan(x), math.asin(y), math.acos(y), math.atan(x), math.atan(y, -x))
		take(math.sinh(x), math.cosh(x), math.tanh(y), math.rad(x) + y, math.deg(x) + y, x * y + x, x % y)
		local a, b = V3(x, y, 0.1), V3(y, -0.7, x)
		local turned = Q.lookRotation(a, b) * Q.euler(x, i, y) * a:Cross(b):Lerp(a, y).normalized
		take(turned.x, turned.y, turned.z, a:Angle(b), a:Dot(b), a:Distance(b), Rect(x, y, y, x).center.x)
	end
	print(hash)`)
	if want := "253875532"; got != want {
		t.Errorf("the results have the hash %s, want %s", got, want)
	}
}
