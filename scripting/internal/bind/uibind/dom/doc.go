// Package dom is the tree that a module builds and changes: elements from UXML,
// their styles, windows and the focus. A [Tree] is the [ui.Tree] that hosts read.
//
// Every edit either succeeds or changes nothing, and adds its cost to [Tree.TakeWork].
package dom
