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

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ErrNewer means that a file is intact, but has a later format version than this code reads.
var ErrNewer = errors.New("a newer Tickwire wrote it")

var errMalformed = errors.New("its content is malformed")

// Check returns an error if a file is damaged, or has another version.
func Check(file []byte) error {
	body, err := open(file)
	if err != nil {
		return err
	}
	d := decoder{Reader: pack.Reader{Rest: body, Malformed: errMalformed}}
	if d.table(1); d.Finish() != nil {
		return errMalformed
	}
	return nil
}

// Decode returns the table of a file that has passed [Check]. Call it inside a run of the VM, so that the table
// counts against the script's memory limit.
func Decode(L *lua.LState, file []byte) *lua.LTable {
	body, _ := open(file)
	return (&decoder{l: L, Reader: pack.Reader{Rest: body}}).table(1)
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

// A decoder reads a file's body. Without a Lua state, it only validates the body.
type decoder struct {
	pack.Reader
	l       *lua.LState
	entries int
}

func (d *decoder) table(depth int) (table *lua.LTable) {
	if d.l != nil {
		table = d.l.CreateTable(0, 0)
	}
	for d.Err == nil && !bytes.HasPrefix(d.Rest, []byte("}")) {
		key, value := d.value(depth), d.value(depth)
		number, _ := key.(lua.LNumber)
		if d.entries++; d.entries > MaxEntries || !isScalar(key) || math.IsNaN(float64(number)) {
			d.Fail("a key is invalid, or there are too many entries")
		} else if table != nil {
			vm.RawSet(d.l, table, key, value)
		}
	}
	d.Byte()
	return table
}

func (d *decoder) value(depth int) lua.LValue {
	switch tag := d.Byte(); {
	case tag == 't' || tag == 'f':
		return lua.LBool(tag == 't')
	case tag == 'n':
		return lua.LNumber(d.Float())
	case tag == 's':
		return lua.LString(d.Text())
	case tag == '{' && depth < payload.MaxDepth:
		return d.table(depth + 1)
	}
	d.Fail("a value is of no known kind, or nested too deeply")
	return lua.LNil
}
