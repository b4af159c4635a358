package vm

import lua "github.com/yuin/gopher-lua"

const (
	// objectCost is the charge for surveying a table, a function or the like.
	objectCost = 4
	// A string of up to shortString bytes is counted again wherever it appears, which is quicker than remembering
	// that it has been counted.
	shortString = 32
)

// A census adds up the sizes of values and of everything that they refer to. Its sums do not depend on the
// order, and it does not recurse, since a script decides how deeply values nest.
type census struct {
	seen    map[uintptr]struct{}
	texts   map[[2]uintptr]struct{} // by address and length
	pending []lua.LValue
	threads []*thread
	bytes   int
	values  int
}

// survey measures the live values, sets the account to their size, and closes the coroutines that are unreachable.
// The argument allocation is the number of bytes that are about to be allocated. The result is the cost of the
// survey in instructions.
func (s *State) survey(allocation int64) (work int) {
	c := census{seen: make(map[uintptr]struct{}, s.memory.objects), texts: map[[2]uintptr]struct{}{}}
	c.add(s.L, s.L.G.CurrentThread, s.L.G.Global, s.L.G.Registry, s.L.GetMetatable(lua.LString("")))
	c.add(s.memory.roots...)
	c.add(s.modules.loaded, s.modules.preload)
	for _, w := range s.workers {
		c.add(w.l, w.current)
	}
	for len(c.pending) > 0 {
		last := len(c.pending) - 1
		object := c.pending[last]
		c.pending = c.pending[:last]
		c.weigh(object)
	}
	s.memory.bytes = int64(c.bytes + len(s.memory.roots)*slotBytes)
	s.memory.objects = len(c.seen)
	s.chooseNumberBlocks(c.threads, allocation)
	work = (len(c.seen)+len(c.texts))*objectCost + c.values/valuesPerOne
	s.coroutines.sweep(c.reached, work)
	return work
}

func (c *census) reached(L *lua.LState) bool {
	_, seen := c.seen[identify(L)]
	return seen
}

func isNew[K comparable](seen map[K]struct{}, id K) bool {
	before := len(seen)
	seen[id] = struct{}{}
	return len(seen) > before
}

func (c *census) add(values ...lua.LValue) {
	c.values += len(values)
	for _, value := range values {
		switch object := value.(type) {
		case lua.LString:
			if len(object) <= shortString || isNew(c.texts, identifyText(string(object))) {
				c.bytes += stringBytes + len(object)
			}
		case *lua.LTable, *lua.LFunction, *lua.LUserData, *lua.LState:
			if id := identifyValue(value); id != 0 && isNew(c.seen, id) {
				c.pending = append(c.pending, value)
			}
		}
	}
}

func (c *census) weigh(object lua.LValue) {
	switch object := object.(type) {
	case *lua.LTable:
		c.weighTable(contents(object))
	case *lua.LFunction:
		c.bytes += functionBytes + len(object.Upvalues)*pointerBytes
		c.values += len(object.Upvalues) * valuesPerOne
		for _, captured := range object.Upvalues {
			if captured != nil && isNew(c.seen, identify(captured)) {
				c.bytes += upvalueBytes
				c.add(captured.Value())
			}
		}
	case *lua.LUserData:
		c.bytes += userdataBytes
		c.add(object.Metatable)
		if holder, holds := object.Value.(Holder); holds {
			bytes, values := holder.Holds()
			c.bytes += bytes
			c.add(values...)
		}
	case *lua.LState:
		c.weighThread(threadOf(object))
	}
}

func (c *census) weighTable(t *tableContents) {
	c.bytes += tableBytes + cap(t.array)*slotBytes + cap(t.keys)*keyBytes
	c.add(t.Metatable)
	c.add(t.array...)
	if t.strdict != nil {
		c.bytes += mapBytes
	}
	if cap(t.keys) == 0 {
		return
	}
	c.bytes += mapBytes
	c.add(t.keys...) // This includes the deleted keys, which the table still keeps alive.
	c.values += len(t.keys) * valuesPerOne
	for _, value := range t.strdict {
		c.add(value)
	}
	for _, value := range t.dict {
		c.add(value)
	}
}

func (c *census) weighThread(t *thread) {
	c.threads = append(c.threads, t)
	c.bytes += t.Options.CallStackSize*frameBytes + len(t.reg.array)*slotBytes
	c.add(t.reg.array...)
	c.add(t.Parent)
	for f := t.currentFrame; f != nil; f = f.Parent {
		c.bytes += f.held()
		c.add(f.Fn)
	}
	if co := t.coroutine; co != nil {
		c.bytes += co.stackBytes
		c.add(co.body, co.thrown)
	}
}
