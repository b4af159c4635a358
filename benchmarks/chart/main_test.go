package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/benchmarks/internal/chart"
)

func TestTheMedianRunStandsInTheColumnOfItsWinner(t *testing.T) {
	results, err := read(strings.NewReader(`
		[{"workload": "a", "entities": 1000, "nsPerEntity": 1, "peer": {"name": "C", "nsPerEntity": 9}},
		 {"workload": "b", "entities": 5, "nsPerEntity": 8000, "peer": {"nsPerEntity": 2000}}, {"workload": "alone"}]
		[{"workload": "a", "entities": 1000, "nsPerEntity": 2, "peer": {"name": "C", "nsPerEntity": 1}}]
		[{"workload": "a", "entities": 1000, "nsPerEntity": 3, "peer": {"name": "C", "nsPerEntity": 6}}]`))
	if err != nil {
		t.Fatal(err)
	}
	want := [2][]chart.Section{
		{{Title: "Tickwire is faster", Rows: []chart.Row{{Label: "a", Detail: "1,000 entities", Unit: "ns", Costs: []float64{3, 6}}}}},
		{{Title: "C is faster", Rows: []chart.Row{{Label: "b", Detail: "5 entities", Unit: "µs", Costs: []float64{8, 2}, Base: 1}}}},
	}
	if got := chartOf(results); !reflect.DeepEqual(got.Columns, want) || !strings.Contains(string(got.SVG()), ">8.00 µs (4.00×)<") {
		t.Errorf("got %+v", got)
	}
}

func TestInputWithoutAComparisonIsRefused(t *testing.T) {
	for _, input := range []string{"", "{}", "[", `[{"workload": "alone"}]`, `[{"peer": {}}]`} {
		if _, err := read(strings.NewReader(input)); err == nil {
			t.Errorf("%q is accepted", input)
		}
	}
}
