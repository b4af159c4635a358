package scripting_test

import (
	"fmt"
	"testing"
)

func TestCompiledIntegerArithmeticAgreesWithTheInterpreter(t *testing.T) {
	for body, fails := range map[string]bool{
		"a.d = ((a.i ~ 2166136261) * 16777619) & 0xffffffff":            false,
		"a.d = (a.i * 1103515245 * 1103515245 + 12345) % 2147483648":    false,
		"local n = a.i + 4000000000 a.d = (n * n - n * (n - 1)) // 3":   false,
		"a.d = a.b and (a.i << 60 | 5) >> 58 or -(a.i * 3) % 7 + ~a.i":  false,
		"local h = a.i * 4000000001 * 16777619 a.d = h & 0xff":          true,
		"local h = a.i * 4000000001 * 16777619 a.d = (h - h + 1) % 256": true,
		"a.d = a.i << 58 | 1":                                                                   true,
		"a.d = 1000000000000000 * (1 << (a.i & 31))":                                            false,
		"a.d = ((a.i ~ 0xdeadbeef) * 0x9e3779b1) % 2^32":                                        false,
		"a.d = (a.i << 58 | 1) / 3":                                                             false,
		"a.d = math.fmod((a.i + 4000000000) * 16777619, 4294967296)":                            false,
		"local z = -(a.i * 0) a.d = z a.i = z & 1":                                              false,
		"local n = a.i if a.b then n = n / 2 end a.d = (n * 1103515245 * 1103515245) % 1000003": false,
		"local h = (a.i + 4000000000) * 16777619 local q = h // 65537 a.d = q & 0xffff":         true,
	} {
		compiled, interpreted := start(t, ruleScript(body)), start(t, ruleScript("touched = true; "+body))
		how := compiled.describe("rule")
		entities := populate(compiled)
		populate(interpreted)
		got, want := compiled.Tick(), interpreted.Tick()
		err := sameWorlds(compiled, interpreted, entities)
		if err != nil || how != "compiled" || fmt.Sprint(got) != fmt.Sprint(want) || fails != (want != nil) {
			t.Errorf("%s: %s: %v\ncompiled: %v\ninterpreted: %v", body, how, err, got, want)
		}
	}
}
