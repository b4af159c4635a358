package syntax

const (
	maxNesting   = 200    // of blocks, brackets and operands; the parser recurses
	maxChain     = 1000   // of operators, suffixes or elseifs; the compiler recurses
	maxLocals    = 190    // in one function, which leaves some of its 200 registers for temporaries
	maxUpvalues  = 254    // counted in a byte
	maxBranches  = 30_000 // in one function; each takes up to 4 of the compiler's 2^17 labels
	maxFunctions = 10_000 // the compiler takes 20 KB for each

	// The compiler finds constants, names and labels by linear search. A script may cause baseWork steps of search,
	// plus workPerByte for each byte of its source, and each function counts as functionWork steps. No ordinary
	// script comes near that limit.
	baseWork     = 1 << 22
	workPerByte  = 128
	functionWork = 4096
)

// load counts the work that a script demands of the parser and the compiler.
type load struct {
	nesting, chain, blocks, locals int // at the current token
	functions                      int
	workLeft                       int
}

func newLoad(size int) load { return load{workLeft: baseWork + workPerByte*size} }

// spend charges steps of the compiler's searches. The argument among says what is searched, for the error message.
func (p *parser) spend(steps int, among string) {
	if p.load.workLeft -= steps; p.load.workLeft < 0 {
		failAt(p.token.line, "too many %s for a script of this size; split it up", among)
	}
}

func (p *parser) count(counter *int, limit int, what string) {
	if *counter++; *counter > limit {
		failAt(p.token.line, "more than %d %s; split it up", limit, what)
	}
}

func (p *parser) descend() {
	if p.load.nesting++; p.load.nesting > maxNesting {
		failAt(p.token.line, "nested deeper than the limit of %d", maxNesting)
	}
}

func (p *parser) ascend() { p.load.nesting-- }

func (p *parser) lengthenChain() {
	p.count(&p.load.chain, maxChain, "operators, fields and calls in one expression")
	p.spend(p.load.chain/4, "long expressions")
}

func (p *parser) countBranch() { p.count(&p.fn.branches, maxBranches, "branches in one function") }
