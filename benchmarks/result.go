package benchmarks

import "time"

// Result holds the figures of one workload. A tick is one call of Trial.Step.
type Result struct {
	Workload string `json:"workload"`
	Entities int    `json:"entities"`
	Ticks    int    `json:"ticks"`
	Threads  int    `json:"threads"`
	// Speedup is how many times as long a tick takes on one thread, in rounds between the others.
	Speedup float64 `json:"speedup,omitempty"`

	UnitNs      float64 `json:"unitNs"`      // the median length of one u
	NsPerEntity float64 `json:"nsPerEntity"` // of the median tick
	UPerEntity  float64 `json:"uPerEntity"`  // the median over rounds, each divided by its own baseline
	Target      float64 `json:"targetU,omitempty"`

	TicksPerSecond float64       `json:"ticksPerSecond"` // over all ticks, the slow ones included
	P50            time.Duration `json:"p50Ns"`
	P99            time.Duration `json:"p99Ns"`

	// Commands is how many random commands the players of a game have sent, and Refused how many of those failed.
	Commands int `json:"commands,omitempty"`
	Refused  int `json:"refused,omitempty"`

	Profile *Profile `json:"profile,omitempty"` // of a game, for the caller to set from ProfileGame

	// The rest is for Trial.Report to set.
	Systems        []SystemTime `json:"systems,omitempty"`
	Peer           *Peer        `json:"peer,omitempty"`
	BytesPerTick   float64      `json:"bytesPerTick,omitempty"`
	BytesPerEntity float64      `json:"bytesPerEntity,omitempty"` // of those that change in a tick, or that a snapshot holds

	// Where each client sees its own part of the world, these are set, and every
	// figure per entity is per client and seen entity.
	Clients       int     `json:"clients,omitempty"`
	SeenPerClient float64 `json:"seenPerClient,omitempty"`
}

// SystemTime is the time that one system takes in a tick.
type SystemTime struct {
	Name    string        `json:"name"`
	PerTick time.Duration `json:"perTickNs"`
	How     string        `json:"how,omitempty"` // how the system runs, such as "compiled", if it describes itself
}

// Peer is another program's time for the same work, in the same run.
type Peer struct {
	Name        string  `json:"name"`
	NsPerEntity float64 `json:"nsPerEntity"`
}
