// Package doctest reads the manual, README.md and docs/, and its tests check the manual against the product. The
// words after a block's opening fence say how the block is tested:
//
//	lua               a whole game.lua, which is run; "--> " marks what it prints
//	go                an excerpt of an Example, or of a program in examples/
//	json game.json    a file of that name, which tickwire check has to pass; also lua, csv, xml, css
//	json output       lines that the page's commands have printed
//	sh                commands, which are checked against the command line, and run if that is quick
//	conf              a configuration of NATS
//	text              a diagram, a layout or a line of a log, which is not code
//
// On some pages, such as docs/space.md, the blocks that name a file add up to one game, which is run after each.
// Any other block fails, unless blocks_test.go names the test that covers it.
// Links, their anchors and paths into the source are checked too.
package doctest
