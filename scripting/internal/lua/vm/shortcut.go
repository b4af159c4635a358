package vm

import lua "github.com/yuin/gopher-lua"

// Shortcut is a function. Every function now reaches an [Object] directly.
type Shortcut struct{ fn *lua.LFunction }

// NewShortcut wraps a function.
func NewShortcut(fn *lua.LFunction) *Shortcut { return &Shortcut{fn} }

// Enter returns the function.
func (s *Shortcut) Enter(*lua.LState) *lua.LFunction { return s.fn }
