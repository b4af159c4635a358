package vm

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/tickwire/tickwire/internal/textfile"
)

// Chunk is a compiled script. Any number of states may share it, concurrently.
type Chunk struct{ proto *lua.FunctionProto }

// Name returns the file name that the chunk was compiled under.
func (c *Chunk) Name() string { return c.proto.SourceName }

// Compile compiles a script. Its error is an [*Error].
func Compile(name, source string) (*Chunk, error) {
	if len(source) > textfile.MaxSize {
		return nil, &Error{File: name, Message: fmt.Sprintf("the script is larger than the limit of %d MiB", textfile.MaxSize>>20)}
	}
	block, err := parseSource(name, strings.TrimPrefix(source, "\uFEFF"))
	if err != nil {
		return nil, err
	}
	if err := rewrite(name, block); err != nil {
		return nil, err
	}
	return generate(name, block)
}

func parseSource(name, source string) ([]ast.Stmt, error) {
	if err := checkNesting(name, source); err != nil {
		return nil, err
	}
	block, err := parse.Parse(strings.NewReader(source), name)
	if err == nil {
		return block, nil
	}
	syntax, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return nil, &Error{File: name, Message: err.Error()}
	}
	if syntax.Pos.Line == parse.EOF {
		lastLine := 1 + strings.Count(strings.TrimRight(source, " \t\r\n"), "\n")
		return nil, &Error{File: name, Line: lastLine, Message: syntax.Message + " at the end of the file; is an 'end', a bracket or a quote missing?"}
	}
	if syntax.Message == "unterminated string" {
		syntax.Pos.Line-- // The scanner has already passed the line break.
	}
	return nil, &Error{File: name, Line: syntax.Pos.Line, Message: fmt.Sprintf("%s near %.40q", syntax.Message, syntax.Token)}
}

func generate(name string, block []ast.Stmt) (chunk *Chunk, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &Error{File: name, Message: fmt.Sprintf("cannot compile: %v", r)}
		}
	}()
	proto, err := lua.Compile(block, name)
	if failed, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, &Error{File: name, Line: failed.Line, Message: failed.Message}
	}
	return &Chunk{proto}, err
}
