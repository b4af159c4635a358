package vm

import lua "github.com/yuin/gopher-lua"

// maxPeeks bounds the frames that Peek looks at, since their links may change under it.
const maxPeeks = 1000

// A Place is an instruction in a script. The zero value is outside all scripts.
type Place struct {
	proto *lua.FunctionProto
	pc    int
}

// Peek returns the instruction that the state is running. During a call of a Go function, that is the call.
//
// Any goroutine may call Peek, and the scripts neither wait for it nor pay for it. So its reads race with their
// writes, on purpose. Each read is of one word, for which Go's memory model promises a value that was written, and
// nothing is indexed by what is read. At worst, a peek during a call or a return gets a wrong place.
//
//go:norace
func (s *State) Peek() Place {
	peeks := 0
	for L := s.L.G.CurrentThread; L != nil && peeks < maxPeeks; L, peeks = L.Parent, peeks+1 {
		for f := fieldsOf(L).currentFrame; f != nil && peeks < maxPeeks; f, peeks = f.Parent, peeks+1 {
			if fn := f.Fn; fn != nil && !fn.IsG {
				return Place{fn.Proto, f.Pc}
			}
		}
	}
	return Place{}
}

// Line returns the file and line of a place, or "", 0. Call it on the goroutine that runs the scripts.
func (p Place) Line() (file string, line int) {
	if p.proto == nil || p.pc < 0 || p.pc > len(p.proto.DbgSourcePositions) {
		return "", 0
	}
	return p.proto.SourceName, p.proto.DbgSourcePositions[max(p.pc-1, 0)]
}
