package vm

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

// With CompatVarArg on, gopher-lua would give each function that takes "..." Lua 5.0's local "arg".
func init() { lua.CompatVarArg = false }

// Chunk is a compiled script. Any number of states may share it, concurrently.
type Chunk struct{ proto *lua.FunctionProto }

// Name returns the file name that the chunk was compiled under.
func (c *Chunk) Name() string { return c.proto.SourceName }

// Compile compiles a script. Its error is an [*Error].
func Compile(name, source string) (*Chunk, error) {
	return CompileWithin(name, source, textfile.MaxSize)
}

// CompileWithin is like Compile, but refuses a source of more than maxSize bytes. The time and the memory that
// compiling takes grow at most linearly with the size of the source.
func CompileWithin(name, source string, maxSize int) (*Chunk, error) {
	if maxSize = min(maxSize, textfile.MaxSize); len(source) > maxSize {
		return nil, &Error{File: name, Message: "the script is larger than the limit of " + sourceSize(maxSize)}
	}
	proto, err := generate(name, source)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &Error{File: name, Line: mistake.Line, Message: mistake.Message}
	}
	if err != nil {
		return nil, &Error{File: name, Message: err.Error(), cause: err}
	}
	return &Chunk{proto}, nil
}

func sourceSize(bytes int) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

func generate(name, source string) (proto *lua.FunctionProto, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("%w: cannot compile: %v", ErrPanic, recovered)
		}
	}()
	tree, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	proto, err = lua.Compile(tree.Block, name)
	if refusal, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, &syntax.Error{Line: max(tree.Note(refusal.Line).Line, 1), Message: reword(refusal.Message)}
	}
	if err != nil {
		return nil, err
	}
	return proto, rewrite(proto, tree)
}

// reword rewrites gopher-lua's messages about the limits that only its compiler can check. Such an error is
// reported at the first line of the function.
func reword(refusal string) string {
	switch {
	case strings.Contains(refusal, "too many local variables"):
		return "function or expression needs too many registers; use fewer locals, arguments or parts of '..' in the function that starts here"
	case strings.Contains(refusal, "too long to jump"):
		return functionTooLong
	}
	return refusal
}
