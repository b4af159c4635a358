package metrics

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

// tickBuckets are finest around the time that a tick may take at 30 or 60 ticks a second.
var tickBuckets = []float64{.0001, .00025, .0005, .001, .002, .004, .006, .008, .012, .016, .024, .033, .05, .1, .25, 1}

var roundTripBuckets = []float64{.01, .025, .05, .075, .1, .15, .2, .3, .5, 1}

// Server holds one server's metrics. It is safe for concurrent use.
type Server struct {
	// Net holds the counters that the replicators of all rooms add to.
	Net netsync.Stats

	registry           *prometheus.Registry
	ticks              prometheus.Histogram
	systems            *prometheus.CounterVec
	refusals           *prometheus.CounterVec
	droppedPrints      prometheus.Counter
	lost, faults       prometheus.Counter
	entities           prometheus.Gauge
	playersSeated      prometheus.Gauge
	rooms, waiting     prometheus.Gauge
	switchedOff        *prometheus.GaugeVec
	saves, failedSaves prometheus.Counter
	saveHolds          prometheus.Histogram
	failedCalls        prometheus.Counter
}

// New returns metrics that are all zero. connections returns the number of open connections.
func New(connections func() int, modules *backend.Pool) *Server {
	s := &Server{registry: prometheus.NewRegistry()}
	s.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	f := promauto.With(prometheus.WrapRegistererWithPrefix("tickwire_", s.registry))
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Name: name + "_total", Help: help}
	}
	gauge := func(name, help string) prometheus.GaugeOpts { return prometheus.GaugeOpts{Name: name, Help: help} }

	s.ticks = f.NewHistogram(prometheus.HistogramOpts{Name: "tick_seconds", Help: "The time that a tick takes.", Buckets: tickBuckets})
	s.systems = f.NewCounterVec(counter("system_seconds", "The time spent in each system, and in the other steps of a tick."), []string{"system"})
	s.lost = f.NewCounter(counter("overload_seconds", "The time that overloaded rooms have given up."))
	s.faults = f.NewCounter(counter("faulty_ticks", "Ticks in which a rule failed."))
	s.droppedPrints = f.NewCounter(counter("dropped_prints", "Lines that games' scripts printed beyond the limit."))
	s.switchedOff = f.NewGaugeVec(gauge("rules_switched_off", "Rules that are switched off after three overruns in a row, in all rooms."), []string{"rule"})
	s.refusals = f.NewCounterVec(counter("refused_connections", "Connections turned away before they reached a room."), []string{"reason"})
	s.entities, s.playersSeated = f.NewGauge(gauge("entities", "Entities in all rooms.")), f.NewGauge(gauge("players", "Players who have a seat."))
	s.rooms = f.NewGauge(gauge("rooms", "Rooms that are running."))
	s.waiting = f.NewGauge(gauge("outbox_entries", "Profiles, scores, bans, calls, moves and new rooms that wait to leave their rooms."))
	s.saves, s.failedSaves = f.NewCounter(counter("saves", "Saves written.")), f.NewCounter(counter("failed_saves", "Saves that could not be written."))
	s.saveHolds = f.NewHistogram(prometheus.HistogramOpts{Name: "save_hold_seconds", Help: "The time for which a save holds its room.", Buckets: tickBuckets})
	s.failedCalls = f.NewCounter(counter("failed_calls", "Calls to services that were given up, or could not be sent."))
	roundTrips := f.NewHistogram(prometheus.HistogramOpts{Name: "round_trip_seconds", Help: "Clients' round trips, a few samples a second for each.", Buckets: roundTripBuckets})
	s.Net.OnRoundTrip = func(roundTrip time.Duration) { roundTrips.Observe(roundTrip.Seconds()) }
	f.NewGaugeFunc(gauge("connections", "Open connections, handshakes included."), func() float64 { return float64(connections()) })
	f.NewGaugeFunc(gauge("clients", "Players who are connected."), func() float64 { return float64(s.Net.Clients.Load()) })
	f.NewGaugeFunc(gauge("module_instances", "Players' server.lua scripts that are running or starting."), func() float64 { return float64(modules.Instances()) })
	f.NewCounterFunc(counter("module_suspensions", "Times that a server.lua used up a tick's instructions."), func() float64 { return float64(modules.Suspensions()) })
	for _, c := range []struct {
		name, help string
		count      *atomic.Uint64
	}{
		{"sent_bytes", "Bytes of frames to clients.", &s.Net.BytesSent},
		{"received_bytes", "Bytes of frames from clients.", &s.Net.BytesReceived},
		{"keyframes", "Keyframes sent, for any reason.", &s.Net.Keyframes},
		{"skips", "Times that a slow client was left to skip ahead.", &s.Net.Skips},
		{"resyncs", "Keyframes that clients asked for because their replica was wrong.", &s.Net.Resyncs},
		{"reconnects", "Sessions resumed.", &s.Net.Reconnects},
		{"commands", "Commands from players.", &s.Net.Commands},
		{"refused_commands", "Commands from players that were refused.", &s.Net.RefusedCommands},
		{"stamped_inputs", "Inputs and commands that predicting clients sent for a certain tick.", &s.Net.Inputs},
		{"late_inputs", "Stamped inputs and commands that arrived after their tick.", &s.Net.LateInputs},
		{"corrections", "Ticks that clients say they have predicted wrongly.", &s.Net.Corrections},
		{"refused_joins", "Players whom a room turned away.", &s.Net.RefusedJoins},
		{"dropped_clients", "Clients dropped for being stuck or breaking the protocol.", &s.Net.DroppedClients},
		{"dropped_notifications", "Notifications that a slow or absent client missed.", &s.Net.DroppedNotifications},
	} {
		f.NewCounterFunc(counter(c.name, c.help), func() float64 { return float64(c.count.Load()) })
	}
	for _, code := range []wire.CloseCode{wire.CloseRefused, wire.CloseVersion, wire.CloseSignIn, wire.CloseBusy, wire.CloseMalformed} {
		s.refusals.WithLabelValues(code.String())
	}
	return s
}

// WatchDatabase adds the metric that tells whether the database is down. Call it once.
func (s *Server) WatchDatabase(isDown func() bool) {
	options := prometheus.GaugeOpts{Name: "tickwire_database_down", Help: "1 while uses of the database fail, and otherwise 0."}
	s.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 {
		if isDown() {
			return 1
		}
		return 0
	}))
}

// Handler serves the metrics.
func (s *Server) Handler() http.Handler {
	return promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{})
}

// Refused counts a connection that was turned away.
func (s *Server) Refused(code wire.CloseCode) { s.refusals.WithLabelValues(code.String()).Inc() }

// Overloaded counts the time that a room has skipped because it could not keep up with its tick rate.
func (s *Server) Overloaded(lost time.Duration) { s.lost.Add(lost.Seconds()) }

// DroppedPrint counts a line that a script has printed beyond the limit.
func (s *Server) DroppedPrint() { s.droppedPrints.Inc() }

// CallFailed counts a call to a service that was given up, or could not be sent.
func (s *Server) CallFailed() { s.failedCalls.Inc() }

// SaveHeldTick counts the time that a room has spent copying its state.
func (s *Server) SaveHeldTick(held time.Duration) { s.saveHolds.Observe(held.Seconds()) }

// Saved counts an attempt to write a save.
func (s *Server) Saved(ok bool) {
	if ok {
		s.saves.Inc()
	} else {
		s.failedSaves.Inc()
	}
}

// Room is one room's share of the metrics. It belongs to the goroutine that ticks the room.
type Room struct {
	server            *Server
	systems           map[string]prometheus.Counter
	entities, players int
	waiting           int
	switchedOff       []string
}

// NewRoom returns the metrics of a room that has just started.
func (s *Server) NewRoom() *Room {
	s.rooms.Inc()
	return &Room{server: s, systems: map[string]prometheus.Counter{}}
}

// Close subtracts a stopped room from the server's gauges.
func (r *Room) Close() {
	r.server.rooms.Dec()
	r.setSwitchedOff(nil)
	r.SetWaiting(0)
	r.server.entities.Sub(float64(r.entities))
	r.server.playersSeated.Sub(float64(r.players))
}

// Ticked counts the tick that a room has just run.
func (r *Room) Ticked(room *systems.Room, faulty bool) {
	var total time.Duration
	for _, timing := range room.Timings() {
		if r.systems[timing.Name] == nil {
			r.systems[timing.Name] = r.server.systems.WithLabelValues(strings.ToValidUTF8(timing.Name, "?"))
		}
		r.systems[timing.Name].Add(timing.Took.Seconds())
		total += timing.Took
	}
	r.server.ticks.Observe(total.Seconds())
	if faulty {
		r.server.faults.Inc()
	}
	r.setSwitchedOff(room.Faults().SwitchedOff())
	r.server.entities.Add(float64(room.World().Len() - r.entities))
	r.server.playersSeated.Add(float64(room.Seated() - r.players))
	r.entities, r.players = room.World().Len(), room.Seated()
}

// SetWaiting notes how many entries the room's outbox has.
func (r *Room) SetWaiting(entries int) {
	if entries != r.waiting {
		r.server.waiting.Add(float64(entries - r.waiting))
		r.waiting = entries
	}
}

func (r *Room) setSwitchedOff(rules []string) {
	if slices.Equal(rules, r.switchedOff) {
		return
	}
	for _, rule := range rules {
		r.server.switchedOff.WithLabelValues(rule).Inc()
	}
	for _, rule := range r.switchedOff {
		r.server.switchedOff.WithLabelValues(rule).Dec()
	}
	r.switchedOff = rules
}
