// Chart draws the workloads that have a peer, from the JSON of one or more runs of tickwire bench.
//
//	tickwire bench lua --json | go run ./benchmarks/chart > lua.svg
//
// Of several runs of a workload, it draws the one with the median ratio.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/benchmarks/internal/chart"
)

func main() {
	results, err := read(os.Stdin)
	if err == nil {
		_, err = os.Stdout.Write(chartOf(results).SVG())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
}

// read returns the median run of each workload that has a peer, in the order of their first runs.
func read(input io.Reader) ([]benchmarks.Result, error) {
	var names []string
	runs := map[string][]benchmarks.Result{}
	for decoder := json.NewDecoder(input); decoder.More(); {
		var list []benchmarks.Result
		if err := decoder.Decode(&list); err != nil {
			return nil, fmt.Errorf("the input has to be lists of results: %w", err)
		}
		for _, r := range list {
			if r.Peer == nil {
				continue
			} else if r.NsPerEntity <= 0 || r.Peer.NsPerEntity <= 0 {
				return nil, fmt.Errorf("the workload %q lacks a time", r.Workload)
			} else if runs[r.Workload] == nil {
				names = append(names, r.Workload)
			}
			runs[r.Workload] = append(runs[r.Workload], r)
		}
	}
	if names == nil {
		return nil, errors.New("no workload in the input has a peer")
	}
	var medians []benchmarks.Result
	for _, name := range names {
		slices.SortFunc(runs[name], func(a, b benchmarks.Result) int { return cmp.Compare(lead(a), lead(b)) })
		medians = append(medians, runs[name][(len(runs[name])-1)/2])
	}
	return medians, nil
}

// lead returns how many times as fast as its peer Tickwire is.
func lead(r benchmarks.Result) float64 { return r.Peer.NsPerEntity / r.NsPerEntity }

// chartOf puts the workloads in which Tickwire is faster in one column, and the others beside them.
func chartOf(results []benchmarks.Result) chart.Chart {
	sides := []string{"Tickwire", results[0].Peer.Name}
	c := chart.Chart{
		Title: sides[0] + " beside " + sides[1], Sides: sides,
		Notes: []string{"Time per entity, on one thread. Each pair of bars has its own scale. In brackets: the longer time over the shorter."},
	}
	for _, r := range results {
		row := chart.Row{Label: r.Workload, Detail: chart.Grouped(r.Entities) + " entities", Unit: "ns", Costs: []float64{r.NsPerEntity, r.Peer.NsPerEntity}}
		if r.Entities == 1 {
			row.Detail = "1 entity"
		}
		if slices.Min(row.Costs) >= 1000 {
			row.Unit, row.Costs = "µs", []float64{row.Costs[0] / 1000, row.Costs[1] / 1000}
		}
		if lead(r) < 1 {
			row.Base = 1
		}
		if c.Columns[row.Base] == nil {
			c.Columns[row.Base] = []chart.Section{{Title: sides[row.Base] + " is faster"}}
		}
		section := &c.Columns[row.Base][0]
		section.Rows = append(section.Rows, row)
	}
	return c
}
