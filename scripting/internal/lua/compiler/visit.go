package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const (
	// minBlockRows is the fewest rows for which the block machine is quicker than the row machine.
	minBlockRows = 8
	// A row's fuel is its budget divided by fuelMargin. A row whose loops use that up is left to the interpreter.
	// The margin covers what the interpreter charges beside instructions, such as for setting a bool, so that
	// only the interpreter finds a budget to be spent.
	fuelMargin = 4
	// stepsPerInstruction is how many steps, or how much fuel, cost a shared budget one instruction. Both count the
	// branches that a row skips, so at full price compiled code would use more of the budget than the interpreter.
	stepsPerInstruction = 8
)

// visit runs the rule for some entities, in order.
func (k *Kernel) visit(L *lua.LState, entities []ecs.Entity, interpret Interpreter) {
	for valid := k.canRun(); len(entities) > 0; valid = len(entities) > 0 && k.refresh() {
		if !valid { // Compiling waits for the next run, so that a script cannot have it done for every entity.
			interpret(entities)
			return
		}
		if !k.history.isResting() {
			entities = k.runUntilExit(L, entities)
		}
		if n := k.history.interpret(len(entities)); n > 0 {
			interpret(entities[:n])
			entities = entities[n:]
		}
	}
	if k.row != nil {
		k.row.release()
	}
}

// runUntilExit runs the program for entities until one takes an exit, and returns that one and those after it.
func (k *Kernel) runUntilExit(L *lua.LState, entities []ecs.Entity) []ecs.Entity {
	k.row.prepare(L, k.inputs)
	var matching *ecs.Table
	fuel, refilled := k.host.Left()/fuelMargin, false
	for tryBlocks := !k.program.ordered; len(entities) > 0; {
		table, row := k.host.World.Locate(entities[0])
		if table == nil || table != matching && !k.rule.Filter.Matches(table) {
			entities = entities[1:]
			continue
		}
		matching = table
		done, looped := 0, int64(0)
		if tryBlocks {
			done, tryBlocks = k.runBlock(table, row, entities)
		}
		if done == 0 {
			if exit := k.row.run(table, row, fuel); exit != returned {
				k.history.exited(&k.program.exits[exit].Obstacle)
				break
			}
			done, looped = 1, fuel-k.row.fuel
		}
		if k.rule.SharesBudget {
			vm.Charge(L, (int(looped)+done*k.program.finish)/stepsPerInstruction)
			fuel = k.host.Left() / fuelMargin
		} else if !refilled {
			vm.Refill(L)
			fuel, refilled = k.host.Left()/fuelMargin, true
		}
		k.history.compiled(done)
		entities = entities[done:]
	}
	return entities
}

// runBlock runs the first entities as a block, if enough of them still follow each other in their table. It returns
// how many are done, and reports false if the next one takes an exit.
func (k *Kernel) runBlock(table *ecs.Table, row int, entities []ecs.Entity) (done int, noExit bool) {
	stored := table.Entities()[row:]
	b, most := block{table: table, first: row}, min(len(entities), len(stored), k.history.blockRows())
	for b.rows < most && stored[b.rows] == entities[b.rows] {
		b.rows++
	}
	if b.rows < minBlockRows {
		return 0, true
	}
	if k.blocks == nil {
		k.blocks = newBlockMachine(k.row)
	}
	k.blocks.prepare()
	if done = k.blocks.run(b); done > 0 {
		k.program.noteStores(table)
	}
	return done, done == b.rows
}
