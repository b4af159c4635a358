// Package uibind gives main.lua the global UI, its elements and their styles.
// The tree behind them is in dom, and style sheets are in uss.
//
// A binding charges the script's budget only after doing its work, because a charge may suspend the script, and
// no edit may be half done at that moment. The limits on the tree's size put a bound on that work.
package uibind
