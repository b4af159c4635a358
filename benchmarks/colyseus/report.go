package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/tickwire/tickwire/benchmarks/internal/chart"
)

// A report holds the figures of a run.
type report struct {
	Colyseus string   `json:"colyseus"`
	Go       string   `json:"go"`
	Platform string   `json:"platform"`
	Rounds   int      `json:"rounds"`
	Times    []figure `json:"timesNs"`
	Bytes    []figure `json:"bytes"`
	Heap     []figure `json:"heapBytes"`
}

// A figure is one cost, measured for Tickwire and for both field widths of Colyseus. A ratio
// is Colyseus's cost divided by Tickwire's.
type figure struct {
	Workload   string  `json:"workload"`
	Entities   int     `json:"entities"`
	Per        string  `json:"per"`
	Tickwire   float64 `json:"tickwire"`
	Colyseus32 float64 `json:"colyseus32"`
	Colyseus16 float64 `json:"colyseus16"`
	Ratio32    float64 `json:"ratio32"`
	Ratio16    float64 `json:"ratio16"`
}

func newFigure(workload string, entities int, per string, costs [3]float64) figure {
	return figure{workload, entities, per, costs[0], costs[1], costs[2], costs[1] / costs[0], costs[2] / costs[0]}
}

// A section is the figures of one kind.
type section struct {
	title, unit string
	figures     []figure
}

func (r report) sections() [3]section {
	return [3]section{{"Time", "ns", r.Times}, {"Bytes sent", "B", r.Bytes}, {"Server heap", "B", r.Heap}}
}

func (r report) setting() string {
	return fmt.Sprintf("%s; %s; %s; one thread each", r.Colyseus, r.Go, r.Platform)
}

const caveats = `A ratio is Colyseus's cost over Tickwire's: below 1, Colyseus wins. Not like for like:
- Tickwire rounds positions to 0.01, in any range. Colyseus's float32 is exact, and its
  16-bit fields hold steps of 0.02 from -155 to 1,155. Snakes' cells are whole on all sides.
- Tickwire's time is a room's whole tick, with framing and queueing. Colyseus's is the
  schema package alone, without a room, and its snapshot is without a handshake.
- In crowd, Tickwire's time includes finding who sees what. Colyseus's leaves that search
  out, and includes only StateView's add and remove.
`

func (r report) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s; the median of %d ticks\n\n", r.setting(), r.Rounds*ticksPerRound)
	for _, s := range r.sections() {
		fmt.Fprintf(w, "%s (%s)\tEntities\tTickwire\tColyseus 32-bit\tRatio\tColyseus 16-bit\tRatio\tFor each\n", s.title, s.unit)
		for _, f := range s.figures {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", f.Workload, chart.Grouped(f.Entities), chart.Rounded(f.Tickwire),
				chart.Rounded(f.Colyseus32), chart.Rounded(f.Ratio32), chart.Rounded(f.Colyseus16), chart.Rounded(f.Ratio16), f.Per)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprint(w, caveats)
	return w.Flush()
}

// draw returns an SVG with three bars for each figure.
func (r report) draw() []byte {
	var sections []chart.Section
	for _, s := range r.sections() {
		drawn := chart.Section{Title: s.title}
		for _, f := range s.figures {
			drawn.Rows = append(drawn.Rows, chart.Row{
				Label: f.Workload + ", " + chart.Grouped(f.Entities), Detail: "per " + f.Per, Unit: s.unit,
				Costs: []float64{f.Tickwire, f.Colyseus32, f.Colyseus16},
			})
		}
		sections = append(sections, drawn)
	}
	return chart.Chart{
		Title:   "Tickwire beside Colyseus",
		Sides:   []string{"Tickwire", "Colyseus, 32-bit fields", "Colyseus, 16-bit fields"},
		Columns: [2][]chart.Section{sections[:1], sections[1:]},
		Notes: []string{
			"Each group of bars has its own scale. In brackets: Colyseus's cost over Tickwire's. Positions: Tickwire to 0.01, 32-bit exact, 16-bit to 0.02.",
			r.setting(),
		},
	}.SVG()
}
