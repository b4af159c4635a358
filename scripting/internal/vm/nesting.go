package vm

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/parse"
)

// maxNesting limits open brackets and blocks, and the operators of one
// expression. The parser's memory grows with the first, and the compiler's
// time with the square of the second.
const maxNesting = 200

// checkNesting reads only tokens, so that it can run before the parser.
func checkNesting(name, source string) error {
	scanner := parse.NewScanner(strings.NewReader(source), name)
	var lexer parse.Lexer
	operators := []int{0} // of the current expression, at each open level
	for {
		token, err := scanner.Scan(&lexer)
		if err != nil || token.Type == parse.EOF {
			return nil //nolint:nilerr // The parser stops at the same token, and reports it.
		}
		level := len(operators) - 1
		switch token.Type {
		case '(', '[', '{', parse.TFunction, parse.TDo, parse.TIf, parse.TRepeat:
			if level == maxNesting {
				return &Error{File: name, Line: token.Pos.Line, Message: fmt.Sprintf("nested deeper than the limit of %d", maxNesting)}
			}
			operators = append(operators, 0)
		case ')', ']', '}', parse.TEnd:
			operators = operators[:max(level, 1)]
		case parse.TUntil:
			operators = append(operators[:max(level-1, 0)], 0)
		case ',', ';', '=', parse.TReturn, parse.TWhile, parse.TIn, parse.TElseIf:
			operators[level] = 0
		case '+', '-', '*', '/', '%', '^', '#', parse.T2Comma, parse.TNot, parse.TAnd, parse.TOr:
			if operators[level]++; operators[level] > maxNesting {
				return &Error{File: name, Line: token.Pos.Line, Message: fmt.Sprintf("more than %d operators in one expression; split it up", maxNesting)}
			}
		}
	}
}
