package main

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var sample = report{
	Colyseus: "schema <5>", Go: "go1", Platform: "linux/amd64", Rounds: 3,
	Times: []figure{newFigure("swarm", 100_000, perEntity, [3]float64{25, 400, 200})},
	Bytes: []figure{newFigure("idle", 10_000, perTick, [3]float64{2.1, 0, 0})},
	Heap:  []figure{newFigure("swarm", 1000, perEntity, [3]float64{200, 1500, 100})},
}

func TestTheTableHasBothSidesAndTheirRatios(t *testing.T) {
	var out strings.Builder
	if err := publish(sample, config{}, &out); err != nil {
		t.Fatal(err)
	}
	const want = `schema <5>; go1; linux/amd64; one thread each; the median of 15 ticks

Time (ns)  Entities  Tickwire  Colyseus 32-bit  Ratio  Colyseus 16-bit  Ratio  For each
swarm      100,000   25.0      400              16.0   200              8.00   entity

Bytes sent (B)  Entities  Tickwire  Colyseus 32-bit  Ratio  Colyseus 16-bit  Ratio  For each
idle            10,000    2.10      0                0      0                0      tick

Server heap (B)  Entities  Tickwire  Colyseus 32-bit  Ratio  Colyseus 16-bit  Ratio  For each
swarm            1,000     200       1,500            7.50   100              0.50   entity

`
	if out.String() != want+caveats {
		t.Errorf("it prints\n%s", &out)
	}
}

func TestAWrongPathForTheChartLosesNoFigures(t *testing.T) {
	var out strings.Builder
	if publish(sample, config{asJSON: true, chart: filepath.Join(t.TempDir(), "missing", "chart.svg")}, &out) == nil {
		t.Error("there is no error")
	}
	var read report
	if err := json.Unmarshal([]byte(out.String()), &read); err != nil || !reflect.DeepEqual(read, sample) {
		t.Errorf("it prints %s; error: %v", &out, err)
	}
}

func TestBarsAreInProportion(t *testing.T) {
	var chart struct {
		Texts []string `xml:"text"`
		Rects []struct {
			Width float64 `xml:"width,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal(sample.draw(), &chart); err != nil {
		t.Fatal(err)
	}
	var lengths []float64
	for _, bar := range chart.Rects[4:] { // after the background and the legend
		lengths = append(lengths, bar.Width)
	}
	if want := []float64{10.6, 170, 85, 170, 0, 0, 22.7, 170, 11.3}; !slices.Equal(lengths, want) {
		t.Errorf("the bars are %v, not %v", lengths, want)
	}
	for _, want := range []string{"25.0 ns", "400 ns (16.0×)", "0 B (0×)", sample.setting()} {
		if !slices.Contains(chart.Texts, want) {
			t.Errorf("%q is not among %q", want, chart.Texts)
		}
	}
}
