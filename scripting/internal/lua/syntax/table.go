package syntax

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// MaxShortBatch is the last batch whose number fits into its SETLIST. The number of a later batch takes an
// extra word of code.
const MaxShortBatch = 511

func (p *parser) table() ast.Expr {
	line := p.next().line
	table := at(line, &ast.TableExpr{})
	for more := true; more && p.token.kind != "}"; more = p.accept(",") || p.accept(";") {
		field := p.field()
		if _, isNamed := field.Key.(*ast.StringExpr); isNamed {
			p.note(table).HasFields = true
		}
		table.Fields = append(table.Fields, field)
	}
	p.expectClosing("}", "{", line)
	if p.noteBatches(table) > MaxShortBatch*lua.FieldsPerFlush {
		// The compiler would take the extra word for a MOVE, and optimize it away.
		p.countBranch()
		never := at(line, &ast.NilExpr{})
		p.note(table).Forward, p.note(never).Forward = true, true
		return at(line, &ast.LogicalOpExpr{Operator: "or", Lhs: table, Rhs: never})
	}
	return table
}

func (p *parser) field() *ast.Field {
	var key ast.Expr
	switch ahead := p.lexer; {
	case p.token.kind == "[":
		key = p.key()
	case p.token.kind == nameToken && ahead.scan().kind == "=":
		key = p.text(p.name())
	default:
		return &ast.Field{Value: p.expression()}
	}
	p.expect("=")
	return &ast.Field{Key: key, Value: p.expression()}
}

// noteBatches notes what each SETLIST of a constructor must store, and returns the number of items. Left
// alone, the compiler stores a full batch again after each keyed field, and miscounts when the last field
// is a call.
func (p *parser) noteBatches(table *ast.TableExpr) (items int) {
	full := lua.FieldsPerFlush
	for i, field := range table.Fields {
		last, node := i == len(table.Fields)-1, field.Key
		if node == nil {
			items, node = items+1, field.Value
		}
		batch := Batch{Number: (items-1)/full + 1, Size: (items-1)%full + 1}
		switch {
		case field.Key == nil && last && isMultiple(field.Value):
			batch.Size = 0
		case field.Key == nil && (last || items%full == 0):
		case last && items%full != 0:
		default:
			continue
		}
		p.note(node).Batch = new(batch)
	}
	return items
}
