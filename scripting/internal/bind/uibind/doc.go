// Package uibind gives main.lua the global UI, its elements and their styles.
// The tree behind them is in dom, and style sheets are in uss.
//
// A binding is charged after its work, which the tree's limits bound. A charge may suspend the
// script, and no edit may be incomplete at that moment.
package uibind
