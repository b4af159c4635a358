package modstorage

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	magic   = "tickwire storage "
	version = 1

	// MaxBytes bounds the size of a file.
	MaxBytes = 1 << 20
	// MaxEntries limits the number of table entries, and so the work of saving and the memory of loading.
	// Entries that are skipped because they cannot be saved count too.
	MaxEntries = 1 << 16
)

var (
	errDepth   = fmt.Errorf("it is nested more than %d deep, or contains itself", payload.MaxDepth)
	errBytes   = fmt.Errorf("it has more than %d bytes", MaxBytes)
	errEntries = fmt.Errorf("it has more than %d entries", MaxEntries)
)

// Encode returns the file for a table, without the table's functions and API objects. An unchanged table gives
// the same bytes. Call Encode inside a run of the VM, because the script is charged for skipping the empty slots
// in tables.
func Encode(L *lua.LState, table *lua.LTable) ([]byte, error) {
	e := encoder{l: L, out: fmt.Appendf(nil, "%s%d\n", magic, version)}
	if err := e.table(table, 1); err != nil {
		return nil, err
	}
	if len(e.out)+crc32.Size > MaxBytes {
		return nil, errBytes
	}
	return binary.LittleEndian.AppendUint32(e.out, crc32.ChecksumIEEE(e.out)), nil
}

type encoder struct {
	l       *lua.LState
	out     []byte
	entries int
}

func (e *encoder) table(table *lua.LTable, depth int) error {
	if depth > payload.MaxDepth {
		return errDepth
	}
	for key, value := vm.Next(e.l, table, lua.LNil); key != lua.LNil; key, value = vm.Next(e.l, table, key) {
		if e.entries++; e.entries > MaxEntries {
			return errEntries
		}
		if !isScalar(key) || !isScalar(value) && value.Type() != lua.LTTable {
			continue
		}
		for _, part := range [...]lua.LValue{key, value} {
			if err := e.value(part, depth); err != nil {
				return err
			}
		}
	}
	e.out = append(e.out, '}')
	return nil
}

func (e *encoder) value(value lua.LValue, depth int) error {
	switch value := value.(type) {
	case lua.LBool:
		e.out = append(e.out, value.String()[0])
	case lua.LNumber:
		e.out = pack.AppendFloat(append(e.out, 'n'), float64(value))
	case lua.LString:
		if len(e.out)+len(value) > MaxBytes {
			return errBytes
		}
		e.out = pack.AppendText(append(e.out, 's'), string(value))
	case *lua.LTable:
		e.out = append(e.out, '{')
		return e.table(value, depth+1)
	}
	return nil
}

func isScalar(value lua.LValue) bool {
	return value.Type() == lua.LTBool || value.Type() == lua.LTNumber || value.Type() == lua.LTString
}
