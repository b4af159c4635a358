package vm

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestMirrorsMatchTheLibrary(t *testing.T) {
	state := reflect.TypeFor[lua.LState]()
	current, _ := state.FieldByName("currentFrame")
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[thread]():  state,
		reflect.TypeFor[frame]():   current.Type.Elem(),
		reflect.TypeFor[upvalue](): reflect.TypeFor[lua.Upvalue](),
	} {
		for i := range mirror.NumField() {
			got, want := mirror.Field(i), original.Field(i)
			same := got.Name == "_" || got.Name == want.Name && got.Type.Kind() == want.Type.Kind()
			if !same || got.Offset != want.Offset || got.Type.Size() != want.Type.Size() {
				t.Errorf("%v has %+v where %v has %+v", mirror, got, original, want)
			}
		}
	}
}
