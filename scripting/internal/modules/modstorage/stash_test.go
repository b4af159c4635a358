package modstorage

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func sealed(text string) []byte {
	return binary.LittleEndian.AppendUint32([]byte(text), crc32.ChecksumIEEE([]byte(text)))
}

func TestATableComesBackWithoutItsFunctions(t *testing.T) {
	state := vm.New(vm.Config{})
	defer state.Close()
	var file []byte
	state.L.SetGlobal("trip", state.L.NewFunction(func(L *lua.LState) int {
		var err error
		if file, err = Encode(L, L.CheckTable(1)); errors.Join(err, Check(file)) != nil {
			t.Fatal(err, Check(file))
		}
		L.Push(Decode(L, file))
		return 1
	}))
	chunk, err := vm.Compile("test", `
		local t = trip({ 1.5, [9] = "\255\0}", [true] = false, deep = { { 1/0 } }, [0.5] = {}, fn = print, [{}] = 1 })
		assert(t[1] == 1.5 and t[9] == "\255\0}" and t[true] == false and t.deep[1][1] == 1/0 and next(t[0.5]) == nil)
		local n = 0 for _ in pairs(t) do n = n + 1 end assert(n == 5)`)
	if err == nil {
		_, err = state.Call(100_000, state.Load(chunk))
	}
	if err != nil {
		t.Fatal(err)
	}
	for i := range file {
		if file[i] ^= 2; Check(file) == nil || Check(file[:i]) == nil {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
		file[i] ^= 2
	}
}

func TestALaterVersionIsNotTakenForDamage(t *testing.T) {
	if err := Check(sealed(magic + "2\nanything")); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func FuzzWhatPassesTheCheckDecodes(f *testing.F) {
	for _, body := range []string{"}", "s\x01a{tf}}", "{}t}", "s\xff\xff", "t"} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if file := sealed(magic + "1\n" + body); Check(file) == nil {
			state := vm.New(vm.Config{})
			defer state.Close()
			if err := state.Run(1<<40, func(L *lua.LState) { Decode(L, file) }); err != nil {
				t.Error(err)
			}
		}
	})
}
