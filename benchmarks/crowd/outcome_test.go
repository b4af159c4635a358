package main

import (
	"strings"
	"testing"
)

func TestEachMissOfTheTargetIsNamed(t *testing.T) {
	const within16 = `tickwire_tick_seconds_bucket{le="0.016"}`
	for want, spoil := range map[string]func(*outcome){
		"":            func(*outcome) {},
		"fewer":       func(o *outcome) { o.seconds = 10.1 },
		"p99":         func(o *outcome) { o.grown[within16]-- },
		"connections": func(o *outcome) { o.grown["tickwire_dropped_clients_total"] = 1 },
		"replica":     func(o *outcome) { o.bots.Mismatches = 1 },
	} {
		o := outcome{window: window{metrics{"tickwire_tick_seconds_count": 300, within16: 297, `tickwire_tick_seconds_bucket{le="+Inf"}`: 300}, 10}}
		spoil(&o)
		if err := o.judge(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheServerHasTheMetricsThatARunReads(t *testing.T) {
	s, err := startServer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m := s.scrape()
	for _, name := range []string{
		"clients", "tick_seconds_count", "tick_seconds_sum", `tick_seconds_bucket{le="0.016"}`,
		"skips_total", "dropped_clients_total", "faulty_ticks_total",
	} {
		if _, has := m["tickwire_"+name]; !has {
			t.Errorf("%s is missing", name)
		}
	}
	if err := s.stop(); err != nil {
		t.Error(err)
	}
}
