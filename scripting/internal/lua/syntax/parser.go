package syntax

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"
)

// Error is a mistake in a source, or a limit that it passes.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// failAt ends the parse with a panic, which Parse turns into an error.
func failAt(line int, format string, args ...any) {
	panic(&Error{line, fmt.Sprintf(format, args...)})
}

type parser struct {
	lexer          lexer
	token          token // the token that is read next
	lastLine       int   // the line of the token that was passed last
	tree           Tree
	fn             *function
	visible        map[string][]*variable // by name, innermost last
	terms          map[ast.Expr]*term
	operators      []*term // in the order in which they were completed
	load           load
	ownEnvironment ast.Expr // the latest use of _ENV where no local has that name
}

// Parse reads a script. Its error is an [*Error].
func Parse(source string) (*Tree, error) { return parse(source, false) }

// needsEnvironment is the panic value that ends a parse at an assignment to the script's own _ENV. The script is
// then parsed again, with _ENV declared as a local.
type needsEnvironment struct{}

// parse declares _ENV as a local only if declareEnvironment is set, since globals are quicker without that
// local.
func parse(source string, declareEnvironment bool) (tree *Tree, err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case needsEnvironment:
			tree, err = parse(source, true)
		case *Error:
			err = recovered
		default:
			panic(recovered)
		}
	}()
	p := &parser{lexer: newLexer(source), visible: map[string][]*variable{}, terms: map[ast.Expr]*term{}, load: newLoad(len(source))}
	p.next()
	p.openFunction(0)
	p.fn.variadic = true
	if declareEnvironment {
		p.tree.Block = []ast.Stmt{local(1, []string{environment}, []ast.Expr{p.reference(environment)})}
		p.declare(environment)
	}
	p.tree.Block = append(p.tree.Block, p.statements()...)
	if p.token.kind != endToken {
		p.expected(endToken)
	}
	p.closeFunction()
	p.markExactOperators()
	// The compiler takes the line of the final return from the last statement.
	p.tree.Block = append(p.tree.Block, do(max(p.lastLine, 1)))
	return &p.tree, nil
}

// next moves on by one token, and returns the token that it passed.
func (p *parser) next() token {
	passed := p.token
	p.lastLine, p.token = passed.line, p.lexer.scan()
	return passed
}

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.expected(quote(kind))
	}
}

// expectClosing is expect for a closing token. Its error also names the opening token, if that is on
// another line.
func (p *parser) expectClosing(closing, opening string, line int) {
	if p.token.kind != closing && p.token.line != line {
		p.fail("'%s' expected (to close '%s' at line %d)", closing, opening, line)
	}
	p.expect(closing)
}

func (p *parser) name() string {
	if p.token.kind != nameToken {
		p.expected(nameToken)
	}
	return p.next().raw
}

func (p *parser) expected(what string) { p.fail("%s expected", what) }

func (p *parser) fail(format string, args ...any) {
	failAt(p.token.line, "%s near %s", fmt.Sprintf(format, args...), quote(p.token.raw))
}

func at[Node ast.PositionHolder](line int, node Node) Node {
	node.SetLine(line)
	node.SetLastLine(line)
	return node
}

func do(line int, block ...ast.Stmt) ast.Stmt { return at(line, &ast.DoBlockStmt{Stmts: block}) }

func ident(line int, name string) ast.Expr { return at(line, &ast.IdentExpr{Value: name}) }
