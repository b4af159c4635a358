package main

import (
	"bytes"
	"fmt"
	"html"
)

// The chart's measures, in pixels.
const (
	chartWidth  = 944
	chartMargin = 24
	headHeight  = 108
	columnWidth = 460
	labelWidth  = 148
	longestBar  = 170
	barPitch    = 14
	rowHeight   = 3*barPitch + 12
	titleHeight = 16
)

// The chart has its own background, so it stays readable on a page whose theme is not the
// system's. The blue and the oranges differ in lightness too, for colour-blind readers.
const chartStyle = `
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #fff; stroke: #d1d9e0 } .note { fill: #59636e; font-size: 11px }
.title { font-size: 17px; font-weight: 600 } .heading { font-size: 14px; font-weight: 600 }
.side0 { fill: #0969da } .side1 { fill: #c4560c } .side2 { fill: #f0b078 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .card { fill: #0d1117; stroke: #3d444d } .note { fill: #9198a1 } .side0 { fill: #4493f8 }
}
`

var sideNames = [3]string{"Tickwire", "Colyseus, 32-bit fields", "Colyseus, 16-bit fields"}

type canvas struct{ bytes.Buffer }

// draw returns an SVG with three bars for each figure. The costs span many powers of ten
// and include 0, so each figure has a linear scale of its own.
func (r report) draw() []byte {
	var c canvas
	c.text(chartMargin, 36, "title", "Tickwire beside Colyseus: shorter is better")
	for side, name := range sideNames {
		x := chartMargin + [3]int{0, 100, 290}[side]
		c.bar(x, 54, 12, side)
		c.text(x+18, 64, "", name)
	}
	sections := r.sections()
	left := c.column(chartMargin, sections[:1])
	right := c.column(chartMargin+columnWidth, sections[1:])
	foot := max(left, right) - titleHeight
	c.text(chartMargin, foot, "note", "Each group of bars has its own scale. In brackets: Colyseus's cost over Tickwire's. Positions: Tickwire to 0.01, 32-bit exact, 16-bit to 0.02.")
	c.text(chartMargin, foot+16, "note", r.setting())
	height := foot + 16 + chartMargin
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>Time, bytes and heap of Tickwire and Colyseus</title>
<style>%[3]s</style>
<rect class="card" x="0.5" y="0.5" width="%[4]d" height="%[5]d" rx="6"/>
%[6]s</svg>
`, chartWidth, height, chartStyle, chartWidth-1, height-1, c.Bytes())
}

// column draws sections one below the other, and returns where the next would start.
func (c *canvas) column(x int, sections []section) int {
	y := headHeight
	for _, s := range sections {
		c.text(x, y, "heading", s.title)
		y += titleHeight
		for _, f := range s.figures {
			c.row(x, y, f, s.unit)
			y += rowHeight
		}
		y += titleHeight + 8
	}
	return y
}

func (c *canvas) row(x, y int, f figure, unit string) {
	c.text(x, y+16, "", f.Workload+", "+grouped(f.Entities))
	c.text(x, y+31, "note", "per "+f.Per)
	costs := [3]float64{f.Tickwire, f.Colyseus32, f.Colyseus16}
	ratios := [3]string{"", " (" + rounded(f.Ratio32) + "×)", " (" + rounded(f.Ratio16) + "×)"}
	for side, cost := range costs {
		length := 0.0
		if cost > 0 {
			length = max(longestBar*cost/max(costs[0], costs[1], costs[2]), 1)
		}
		top := y + side*barPitch
		c.bar(x+labelWidth+12, top, length, side)
		c.text(x+labelWidth+12+int(length)+6, top+10, "note", rounded(cost)+" "+unit+ratios[side])
	}
}

func (c *canvas) bar(x, y int, length float64, side int) {
	fmt.Fprintf(c, `<rect class="side%d" x="%d" y="%d" width="%.1f" height="%d"/>`+"\n", side, x, y, length, barPitch-2)
}

func (c *canvas) text(x, y int, class, words string) {
	fmt.Fprintf(c, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, html.EscapeString(words))
}
