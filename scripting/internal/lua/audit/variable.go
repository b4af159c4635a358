package audit

import (
	"hash/maphash"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxPrinted is how many values of one variable's tables count in its fingerprint.
const maxPrinted = 4096

var seed = maphash.MakeSeed()

// Variable is an outer variable or a global, or a named field of one, at a place where a rule reads it.
type Variable struct {
	Use
	get      func() lua.LValue
	narrowed bool // the rule reads only a named field of it, which is a Variable of its own
}

// Fingerprint sums up the variable's present value. Two states that have run the same chunks to the same values
// give the same fingerprint, within one process.
func (v *Variable) Fingerprint() uint64 {
	p := printer{left: maxPrinted}
	p.hash.SetSeed(seed)
	p.add(v.get())
	return p.hash.Sum64()
}

type printer struct {
	hash    maphash.Hash
	left    int
	visited map[*lua.LTable]bool
}

func (p *printer) add(value lua.LValue) {
	p.left--
	maphash.WriteComparable(&p.hash, value.Type())
	switch value := value.(type) {
	case lua.LNumber:
		maphash.WriteComparable(&p.hash, math.Float64bits(float64(value)))
	case lua.LBool:
		maphash.WriteComparable(&p.hash, value)
	case lua.LString:
		maphash.WriteComparable(&p.hash, value)
	case *lua.LFunction:
		maphash.WriteComparable(&p.hash, value.Proto)
	case *lua.LTable:
		p.addTable(value)
	}
}

func (p *printer) addTable(table *lua.LTable) {
	if p.visited[table] {
		return
	}
	if p.visited == nil {
		p.visited = map[*lua.LTable]bool{}
	}
	p.visited[table] = true
	for key, item := range vm.Pairs(table) {
		if p.left <= 0 {
			return
		}
		p.add(key)
		p.add(item)
	}
}
