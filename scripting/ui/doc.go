// Package ui is a module's user interface as a host sees it: a tree of plain elements with computed styles, and
// the methods by which the host passes clicks and typing back to the module.
//
// The module's UXML and USS never reach a host. Styles are numbers, and keywords from fixed lists.
// Names, classes, titles, texts and values are untrusted: show them as text, never as markup.
package ui
