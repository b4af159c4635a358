package values_test

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// output returns what a script prints, or its error.
func output(t *testing.T, source string) (printed string) {
	t.Helper()
	chunk, err := vm.Compile("a.lua", "local V2,V3,Q=Vector2,Vector3,Quaternion "+source)
	if err != nil {
		t.Fatal(err)
	}
	s := vm.New(vm.Config{Print: func(line string) { printed += strings.ReplaceAll(line, "\t", " ") }})
	values.Open(s.L)
	if _, err := s.Call(100_000, s.Load(chunk)); err != nil {
		return err.Error()
	}
	return printed
}

func TestValuesComputeAsInUnity(t *testing.T) {
	for expressions, want := range map[string]string{
		`V3.new(1,2,3)+V3.one*2-V3.up/2, -V2(1,2), 2*V2.one`:                                                                                           "Vector3(3, 3.5, 5) Vector2(-1, -2) Vector2(2, 2)",
		`V2(3,4).magnitude, V2(3,4).sqrMagnitude, V2(3,4).normalized`:                                                                                  "5 25 Vector2(0.6, 0.8)",
		`V3.zero.normalized, V3.Angle(V3.zero,-V3.one), (V2.one/0).magnitude`:                                                                          "Vector3(0, 0, 0) 0 inf",
		`V3.Dot(V3.one,V3(1,2,3)), V3.one:Dot(V3.up), V2.zero:Distance(V2(3,4))`:                                                                       "6 1 5",
		`V3.right:Cross(V3.up), V2.right:Cross(V2.up), V3.up:Angle(V3(1,1,0))`:                                                                         "Vector3(0, 0, 1) 1 45",
		`V2.zero:Lerp(V2.one,0.25), V2.Lerp(V2.zero,V2.one,9)`:                                                                                         "Vector2(0.25, 0.25) Vector2(1, 1)",
		`V2(0.1+0.2,0)==V2(0.3,0), V2.up==V2.one, V2.zero==V3.zero`:                                                                                    "true false false",
		`Color.new(1,0.5,0), "at "..Rect.new(1,2,4,6).center`:                                                                                          "Color(1, 0.5, 0, 1) at Vector2(3, 5)",
		`Rect(0,0,2,2):Contains(V2.zero), Rect(0,0,2,2):Contains(V2(2,1))`:                                                                             "true false",
		`Q.euler(0,90,0)*V3.forward==V3.right, Q.euler(90,0,0)*V3.forward==V3.down`:                                                                    "true true",
		`Q.euler(90,90,90)*V3.right==V3.right, Q.angleAxis(90,V3.up*3)==Q.euler(V3(0,90,0))`:                                                           "true true",
		`V2(3,4):Magnitude(), V3(0,2,0):Normalize(), V3.one:OnlyXZ(), V3.negativeInfinity.z`:                                                           "5 Vector3(0, 1, 0) Vector3(1, 0, 1) -inf",
		`V3.fromYawPitchToDirection(90,0)==V3.right, V3.fromYawPitchToDirection(0,90)==V3.down`:                                                        "true true",
		`Q.euler(10,-20,30).eulerAngles==V3(10,340,30), Q.euler(90,50,20).eulerAngles==V3(90,30,0)`:                                                    "true true",
		`Q.euler(1,2,3)*Q.euler(1,2,3):Inverse()==Q.identity, Q(0,0,0,2).normalized, Q(0,0,0,0):Normalize().w`:                                         "true Quaternion(0, 0, 0, 1) 1",
		`Q.euler(0,350,0):Slerp(Q.euler(0,30,0),0.5).eulerAngles==V3(0,10,0), Q.identity:Slerp(Q.euler(0,30,0),2)==Q.euler(0,30,0)`:                    "true true",
		`Q.identity:SlerpUnclamped(Q.euler(0,30,0),2)==Q.euler(0,60,0), Q.identity:Lerp(Q.euler(0,30,0),0.5)==Q.euler(0,15,0)`:                         "true true",
		`Q.identity:RotateTowards(Q.euler(90,0,0),20)==Q.euler(20,0,0), Q.identity:RotateTowards(Q.euler(9,0,0),20)==Q.euler(9,0,0)`:                   "true true",
		`("%.3f %.3f"):format(Q.euler(0,350,0):Angle(Q.euler(0,30,0)), Q.euler(0,40,0):ToAngleAxis()), select(2,Q.euler(0,40,0):ToAngleAxis())==V3.up`: "40.000 40.000 true",
		`Q.fromToRotation(V3.up,V3.right*2)*V3.up==V3.right, Q.fromToRotation(V3.right,V3.left)*V3.right==V3.left`:                                     "true true",
		`Q.lookRotation(V3.zero), Q.lookRotation(V3.up)*V3.forward==V3.up`:                                                                             "Quaternion(0, 0, 0, 1) true",
	} {
		if got := output(t, "print("+expressions+")"); got != want {
			t.Errorf("%s\n got %s\nwant %s", expressions, got, want)
		}
	}
}

func TestLookRotationRecoversAnyRotation(t *testing.T) {
	got := output(t, `for i=1,200 do
		local q=Q.euler(math.random(360),math.random(360),math.random(360))
		local v=V3(1,2,3)
		if Q.lookRotation(q*V3.forward,q*V3.up)*v~=q*v then print(q) end
	end`)
	if got != "" {
		t.Error(got)
	}
}

func TestScriptsCannotCorruptConstants(t *testing.T) {
	got := output(t, `local v=V3.zero v.x=5 V3.zero.y=1 pcall(rawset,V3,"zero",1) pcall(setmetatable,V3,{})
		print(v,V3.zero,getmetatable(v))`)
	if want := "Vector3(5, 0, 0) Vector3(0, 0, 0) Vector3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for source, want := range map[string]string{
		`x=V3.one.X`:                       `Vector3 has no member "X" (did you mean "x"?)`,
		`x=Q.Euler(0,0,0)`:                 `Quaternion has no member "Euler" (did you mean "euler"?)`,
		`Rect.zero.widht=1`:                `(did you mean "width"?)`,
		`V3.zero=1`:                        "Vector3 is read-only",
		`V3.one.magnitude=1`:               "Vector3.magnitude is read-only",
		`V3.one.x="a"`:                     "Vector3.x must be a number, got string",
		`x=V3.one+V2.one`:                  "cannot compute Vector3 + Vector2; both must be a Vector3",
		`x=1/V3.one`:                       "cannot compute number / Vector3; use Vector3 / number",
		`x=Q.identity*2`:                   "cannot compute Quaternion * number",
		`x=V3.Dot(V3.one,{})`:              "Vector3 expected, got table",
		`x=V3.one:Dot(V3.one,1)`:           "#3 to Dot (one argument too many)",
		`x=V3.one:Cross(V3.one,1)`:         "one argument too many",
		`x=V3.one:Lerp(V3.one,1,1)`:        "one argument too many",
		`x=Rect.zero:Contains(V2.one,1)`:   "one argument too many",
		`x=Q.euler(V3.one,1)`:              "one argument too many",
		`x=Q.euler(1,1,1,1)`:               "one argument too many",
		`x=Q.angleAxis(1,V3.one,1)`:        "one argument too many",
		`x=Q.lookRotation(V3.one,V3.up,1)`: "one argument too many",
		`x=V2.new(1,2,3)`:                  "Vector2.new takes x, y, but got 3 arguments",
		`x=V3:new(1,2)`:                    "number expected, got Vector3 type; call its functions with a dot, as in Vector3.new(...)",
		`x=V2:Distance(V2.one,V2.up)`:      "got Vector2 type; call its functions with a dot",
		`x=V3.one[{}]`:                     `Vector3 has no member "[table]"`,
		`x=V2.new("a")`:                    "number expected, got string",
	} {
		if got := output(t, source); !strings.HasPrefix(got, "a.lua:1: ") || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func roundTrip[T values.Value](t *testing.T, L *lua.LState, want T) {
	t.Helper()
	if got, ok := values.As[T](values.New(L, want)); !ok || got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGoReadsBackWhatItMakes(t *testing.T) {
	L := vm.New(vm.Config{}).L
	values.Open(L)
	roundTrip(t, L, values.Vector2{X: 1, Y: 2})
	roundTrip(t, L, values.Vector3{X: 1, Y: 2, Z: 3})
	roundTrip(t, L, values.Color{R: 1, G: 2, B: 3, A: 4})
	roundTrip(t, L, values.Rect{X: 1, Y: 2, Width: 3, Height: 4})
	roundTrip(t, L, values.Quaternion{X: 1, Y: 2, Z: 3, W: 4})
	if _, ok := values.As[values.Rect](values.New(L, values.Color{})); ok {
		t.Error("a Color passed for a Rect")
	}
}

func ExampleAs() {
	s := vm.New(vm.Config{})
	values.Open(s.L)
	chunk, _ := vm.Compile("game.lua", `return ... + Vector3.up`)
	results, _ := s.Call(100, s.Load(chunk), values.New(s.L, values.Vector3{X: 2}))
	fmt.Println(values.As[values.Vector3](results[0]))
	// Output: {2 1 0} true
}
