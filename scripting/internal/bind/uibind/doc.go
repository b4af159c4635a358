// Package uibind gives main.lua the global UI, its elements and their styles.
// The tree behind them is in dom, and style sheets are in uss.
//
// A binding pays after its work, which the tree's limits bound: a charge may
// suspend the script, and nothing must be half done by then.
package uibind
