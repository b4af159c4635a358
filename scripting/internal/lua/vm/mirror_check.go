package vm

import (
	"fmt"
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// mirroredVersion is the version of gopher-lua that mirror.go was written for.
const mirroredVersion = "v1.1.2"

// A game's own go.mod may select another version of gopher-lua. If that lays out its structs differently, scripts
// would corrupt memory, so the program must not start.
func init() {
	if err := checkMirrors(mirrors()); err != nil {
		panic(err)
	}
}

// mirrors returns each type of mirror.go, and the type of gopher-lua that it repeats or nil if there is none.
func mirrors() [][2]reflect.Type {
	L := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: firstRegisters})
	defer L.Close()
	state := reflect.ValueOf(L).Elem()
	behind := func(name string) reflect.Type {
		field := state.FieldByName(name)
		if field.Kind() == reflect.Interface {
			field = field.Elem()
		}
		if field.Kind() != reflect.Pointer {
			return nil
		}
		return field.Type().Elem()
	}
	return [][2]reflect.Type{
		{reflect.TypeFor[threadFields](), state.Type()},
		{reflect.TypeFor[frame](), behind("currentFrame")},
		{reflect.TypeFor[callStack](), behind("stack")},
		{reflect.TypeFor[registers](), behind("reg")},
		{reflect.TypeFor[numberBlocks](), behind("alloc")},
		{reflect.TypeFor[upvalue](), reflect.TypeFor[lua.Upvalue]()},
		{reflect.TypeFor[tableContents](), reflect.TypeFor[lua.LTable]()},
	}
}

func checkMirrors(pairs [][2]reflect.Type) error {
	for _, pair := range pairs {
		mirror, original := pair[0], pair[1]
		for i := range mirror.NumField() {
			exists := original != nil && original.Kind() == reflect.Struct && i < original.NumField()
			if !exists || !repeats(mirror.Field(i), original.Field(i)) {
				return fmt.Errorf("this program was built with a version of gopher-lua whose internals Tickwire does not "+
					"know (field %d of %v differs); add \"replace %s => %[3]s %s\" to go.mod, and run go mod tidy",
					i+1, mirror, "github.com/yuin/gopher-lua", mirroredVersion)
			}
		}
	}
	return nil
}

// repeats reports whether a field of a mirror stands for a field of gopher-lua.
func repeats(mirror, original reflect.StructField) bool {
	if mirror.Offset != original.Offset || mirror.Type.Size() != original.Type.Size() {
		return false
	}
	ours, theirs := mirror.Type, original.Type
	switch {
	case mirror.Name == "_":
		return true
	case mirror.Name != original.Name:
		return false
	case ours == theirs:
		return true
	case ours.Kind() == reflect.Slice: // The items are private, and have a mirror of their own.
		return theirs.Kind() == reflect.Slice && ours.Elem().Size() == theirs.Elem().Size()
	case ours.Kind() == reflect.Func:
		return theirs.Kind() == reflect.Func && ours.NumIn() == theirs.NumIn() && ours.NumOut() == theirs.NumOut()
	case ours.Kind() == reflect.Struct:
		return theirs.Kind() == reflect.Interface
	}
	return ours.Kind() == reflect.Pointer && theirs.Kind() == reflect.Pointer
}
