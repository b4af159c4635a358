// Package chart draws the bar charts of the manual, in which Tickwire stands beside other programs.
package chart

import (
	"bytes"
	"fmt"
	"html"
	"slices"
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
	rowGap      = 12
	titleHeight = 16
	letterWidth = 7 // about, in the legend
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

// Chart has a group of bars for each of its rows. Costs span many powers of ten and include 0, so each row has a
// linear scale of its own.
type Chart struct {
	Title   string
	Sides   []string // the names of a row's bars: Tickwire, and one or two others
	Columns [2][]Section
	Notes   []string // lines below the bars
}

// Section is some rows under a heading.
type Section struct {
	Title string
	Rows  []Row
}

// Row is one cost, measured for each side.
type Row struct {
	Label, Detail, Unit string
	Costs               []float64
	Base                int // the side whose cost the others are also given as a multiple of
}

// SVG draws the chart.
func (chart Chart) SVG() []byte {
	var c canvas
	c.text(chartMargin, 36, "title", chart.Title+": shorter is better")
	x := chartMargin
	for side, name := range chart.Sides {
		c.bar(x, 54, 12, side)
		c.text(x+18, 64, "", name)
		x += 44 + letterWidth*len(name)
	}
	y := max(c.column(chartMargin, chart.Columns[0]), c.column(chartMargin+columnWidth, chart.Columns[1])) - 2*titleHeight
	for _, note := range chart.Notes {
		y += titleHeight
		c.text(chartMargin, y, "note", note)
	}
	height := y + chartMargin
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%[7]s</title>
<style>%[3]s</style>
<rect class="card" x="0.5" y="0.5" width="%[4]d" height="%[5]d" rx="6"/>
%[6]s</svg>
`, chartWidth, height, chartStyle, chartWidth-1, height-1, c.Bytes(), html.EscapeString(chart.Title))
}

type canvas struct{ bytes.Buffer }

// column draws sections one below the other, and returns where the next would start.
func (c *canvas) column(x int, sections []Section) int {
	y := headHeight
	for _, s := range sections {
		c.text(x, y, "heading", s.Title)
		y += titleHeight
		for _, r := range s.Rows {
			c.row(x, y, r)
			y += len(r.Costs)*barPitch + rowGap
		}
		y += titleHeight + 8
	}
	return y
}

func (c *canvas) row(x, y int, r Row) {
	middle := y + len(r.Costs)*barPitch/2
	c.text(x, middle-4, "", r.Label)
	c.text(x, middle+10, "note", r.Detail)
	for side, cost := range r.Costs {
		length, words := 0.0, Rounded(cost)+" "+r.Unit
		if cost > 0 {
			length = max(longestBar*cost/slices.Max(r.Costs), 1)
		}
		if side != r.Base {
			words += " (" + Rounded(cost/r.Costs[r.Base]) + "×)"
		}
		top := y + side*barPitch
		c.bar(x+labelWidth+12, top, length, side)
		c.text(x+labelWidth+12+int(length)+6, top+10, "note", words)
	}
}

func (c *canvas) bar(x, y int, length float64, side int) {
	fmt.Fprintf(c, `<rect class="side%d" x="%d" y="%d" width="%.1f" height="%d"/>`+"\n", side, x, y, length, barPitch-2)
}

func (c *canvas) text(x, y int, class, words string) {
	fmt.Fprintf(c, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, html.EscapeString(words))
}
