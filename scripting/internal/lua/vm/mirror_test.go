package vm

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestMirrorsMatchTheLibrary(t *testing.T) {
	state := reflect.TypeFor[lua.LState]()
	behind := func(name string) reflect.Type {
		field, _ := state.FieldByName(name)
		return field.Type.Elem()
	}
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[threadFields]():  state,
		reflect.TypeFor[frame]():         behind("currentFrame"),
		reflect.TypeFor[registers]():     behind("reg"),
		reflect.TypeFor[numberBlocks]():  behind("alloc"),
		reflect.TypeFor[upvalue]():       reflect.TypeFor[lua.Upvalue](),
		reflect.TypeFor[tableContents](): reflect.TypeFor[lua.LTable](),
	} {
		for i := range mirror.NumField() {
			got, want := mirror.Field(i), original.Field(i)
			pointers := got.Type.Kind() == reflect.Pointer && want.Type.Kind() == reflect.Pointer
			same := got.Name == "_" || got.Name == want.Name && (got.Type == want.Type || pointers)
			if !same || got.Offset != want.Offset || got.Type.Size() != want.Type.Size() {
				t.Errorf("%v has %+v where %v has %+v", mirror, got, original, want)
			}
		}
	}
}
