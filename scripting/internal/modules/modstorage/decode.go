package modstorage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ErrNewer means that a file is sound, but of a later version.
var ErrNewer = errors.New("a newer Tickwire wrote it")

var errMalformed = errors.New("its content is malformed")

// Check returns the cause if a file is not whole, or not of this version.
func Check(file []byte) error {
	body, err := open(file)
	if err != nil {
		return err
	}
	d := decoder{rest: body}
	if d.table(1); d.failed || len(d.rest) > 0 {
		return errMalformed
	}
	return nil
}

// Decode returns the table of a file that has passed [Check]. Call it inside a
// run, which is charged for the memory.
func Decode(L *lua.LState, file []byte) *lua.LTable {
	body, _ := open(file)
	return (&decoder{l: L, rest: body}).table(1)
}

func open(file []byte) (body []byte, err error) {
	head, body, _ := bytes.Cut(file, []byte("\n"))
	number, ours := bytes.CutPrefix(head, []byte(magic))
	found, _ := strconv.Atoi(string(number))
	end := len(file) - crc32.Size
	switch {
	case !ours || found < version:
		return nil, errors.New("it is not a module's storage")
	case len(body) < crc32.Size || binary.LittleEndian.Uint32(file[end:]) != crc32.ChecksumIEEE(file[:end]):
		return nil, errors.New("its checksum is wrong")
	case found > version:
		return nil, fmt.Errorf("%w (version %d)", ErrNewer, found)
	case len(file) > MaxBytes:
		return nil, errBytes
	}
	return body[:len(body)-crc32.Size], nil
}

// A decoder without a state only checks.
type decoder struct {
	l       *lua.LState
	rest    []byte
	entries int
	failed  bool
}

func (d *decoder) table(depth int) (table *lua.LTable) {
	if d.l != nil {
		table = d.l.CreateTable(0, 0)
	}
	for !d.failed && !bytes.HasPrefix(d.rest, []byte("}")) {
		key, value := d.value(depth), d.value(depth)
		number, _ := key.(lua.LNumber)
		if d.entries++; d.entries > MaxEntries || !isScalar(key) || math.IsNaN(float64(number)) {
			d.failed = true
		} else if table != nil {
			vm.RawSet(d.l, table, key, value)
		}
	}
	d.take(1)
	return table
}

func (d *decoder) value(depth int) lua.LValue {
	switch tag := string(d.take(1)); {
	case tag == "t" || tag == "f":
		return lua.LBool(tag == "t")
	case tag == "n" && len(d.rest) >= 8:
		return lua.LNumber(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
	case tag == "s":
		if length, n := binary.Uvarint(d.rest); n > 0 {
			d.rest = d.rest[n:]
			return lua.LString(d.take(length))
		}
	case tag == "{" && depth < payload.MaxDepth:
		return d.table(depth + 1)
	}
	d.failed = true
	return lua.LNil
}

func (d *decoder) take(n uint64) (taken []byte) {
	if n > uint64(len(d.rest)) {
		d.failed = true
		return nil
	}
	taken, d.rest = d.rest[:n], d.rest[n:]
	return taken
}
