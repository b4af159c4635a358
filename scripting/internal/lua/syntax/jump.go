package syntax

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// breakLabel is the label after a loop. A break becomes a goto, because the
// compiler's own break leaves the upvalues of inner blocks open.
const breakLabel = "break"

type label struct{ line, level int }

// A jump is a goto whose label has not been read yet. Whenever a block around the goto ends, the Level in its note
// drops to that block's first register.
type jump struct {
	name string
	note *Note
}

func (p *parser) jumpTo(name string, line int) ast.Stmt {
	p.fn.jumps++
	p.spend(4*p.load.blocks, "gotos and breaks")
	stmt := at(line, &ast.GotoStmt{Label: name})
	note := p.note(stmt)
	note.Jumps = true
	if target, behind := p.fn.labels[name]; behind {
		note.Level = target.level
	} else {
		note.Level = len(p.fn.locals)
		p.fn.gotos = append(p.fn.gotos, &jump{name, note})
	}
	return stmt
}

// labels reads consecutive labels. Labels at the end of a block are outside the scope of its locals.
func (p *parser) labels() []ast.Stmt {
	var run []ast.Stmt
	for p.accept("::") {
		run = append(run, at(p.lastLine, &ast.LabelStmt{Name: p.name()}))
		p.expect("::")
		for p.token.kind == ";" {
			p.next()
		}
	}
	level := len(p.fn.locals)
	if blockEnds[p.token.kind] && p.token.kind != "until" {
		level = p.fn.block.level
	}
	for _, stmt := range run {
		p.define(stmt.(*ast.LabelStmt).Name, label{stmt.Line(), level})
	}
	return run
}

func (p *parser) define(name string, l label) {
	if earlier, taken := p.fn.labels[name]; taken {
		failAt(p.token.line, "label %s already defined on line %d", quote(name), earlier.line)
	}
	p.countBranch()
	p.fn.jumps++
	p.spend(4*p.fn.jumps, "labels")
	p.fn.labels[name], p.fn.block.labels = l, append(p.fn.block.labels, name)
	for _, j := range p.takeGotos(name) {
		if j.note.Level < l.level {
			failAt(p.token.line, "<goto %.60s> at line %d jumps into the scope of local %s", name, j.note.Line, quote(p.fn.locals[j.note.Level].name))
		}
		j.note.Level = l.level
	}
}

// takeGotos removes and returns the gotos of the current block that wait for a label.
func (p *parser) takeGotos(name string) (taken []*jump) {
	first := p.fn.block.firstGoto
	rest := slices.DeleteFunc(p.fn.gotos[first:], func(j *jump) bool {
		if j.name == name {
			taken = append(taken, j)
		}
		return j.name == name
	})
	p.fn.gotos = p.fn.gotos[:first+len(rest)]
	return taken
}

// loop reads a loop, and puts it in a block that ends with the label for its breaks.
func (p *parser) loop(line int, read func(line int) []ast.Stmt) ast.Stmt {
	p.countBranch()
	p.openBlock()
	block := read(line)
	if len(p.takeGotos(breakLabel)) > 0 {
		block = append(block, at(p.lastLine, &ast.LabelStmt{Name: breakLabel}))
	}
	p.closeBlock()
	return do(line, block...)
}

func (p *parser) refuseLooseGotos() {
	if len(p.fn.gotos) == 0 {
		return
	}
	j := p.fn.gotos[0]
	if j.name == breakLabel {
		failAt(j.note.Line, "break outside loop at line %d", j.note.Line)
	}
	failAt(j.note.Line, "no visible label %s for <goto> at line %d", quote(j.name), j.note.Line)
}
