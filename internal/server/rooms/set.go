package rooms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

const (
	mainRoom = transport.DefaultRoom
	// unhealthyAfter is how long a server may go without finishing a tick and still count as healthy.
	unhealthyAfter = 10 * time.Second
)

// ErrShuttingDown is why a Set that has stopped starts no room.
var ErrShuttingDown = errors.New("the server is shutting down")

// A limitError says which limit keeps a room from starting.
type limitError struct{ error }

// Set is a server's rooms. It is safe for concurrent use.
type Set struct {
	config   Config
	shared   saves.Shared             // config.Store, if it is one
	nodes    atomic.Pointer[[]string] // its nodes' addresses
	life     context.Context          // ends with Run
	stop     context.CancelFunc
	begun    chan struct{} // closed by Run; no room ticks before
	tickedAt atomic.Int64  // of any room, as time since born
	born     time.Time
	turns    turns
	printing printAllowance // of all rooms together
	// quotaReports paces a warning that any client can cause.
	quotaReports rate.Sometimes

	mutex    sync.Mutex
	game     *Game
	hosts    map[string]*host
	pace     *rate.Limiter
	lastMain *host
	unsaved  []error // of the rooms that could not be saved at the end
}

// New starts the room "main", unless another node has it. If there is no error, Run must follow.
func New(game *Game, config Config) (*Set, error) {
	s := &Set{
		config: config, game: game, hosts: map[string]*host{}, begun: make(chan struct{}), born: time.Now(), turns: newTurns(),
		pace: rate.NewLimiter(rate.Limit(config.MaxPerSecond), config.MaxRooms), quotaReports: rate.Sometimes{Interval: repeatReports},
		printing: newPrintAllowance(printingRooms),
	}
	check := survey{game, config}
	if err := check.takeOver(); err != nil {
		return nil, err
	}
	s.life, s.stop = context.WithCancel(context.Background())
	s.shared, _ = config.Store.(saves.Shared)
	go s.watchForStalls()
	main, _ := s.hostFor(mainRoom) // no limit holds for it
	<-main.ready
	if err := main.startErr; err != nil && !errors.Is(err, saves.ErrElsewhere) && !errors.Is(err, saves.ErrUnavailable) { // Run asks again
		s.stop()
		<-main.done
		if errors.Is(err, systems.ErrWouldLose) { // the operator is to know all that --allow-data-loss would drop
			check.report(context.Background(), s.isRunning)
		}
		return nil, err
	}
	check.begin(s.life, s.isRunning)
	return s, nil
}

// Run lets the rooms tick until ctx ends, and then stops them. An error names the
// rooms whose last state could not be saved, and those that have stalled and are left behind.
func (s *Set) Run(ctx context.Context) error {
	close(s.begun)
	s.tickedAt.Store(int64(time.Since(s.born)))
	var reporting sync.WaitGroup
	if s.shared != nil {
		reporting.Go(func() { s.keepReporting(ctx) })
	}
	for ctx.Err() == nil {
		main, _ := s.hostFor(mainRoom) // no limit holds for it
		select {
		case <-main.done:
		case <-ctx.Done():
		}
	}
	reporting.Wait()
	return s.stopRooms()
}

func (s *Set) stopRooms() error {
	s.mutex.Lock()
	s.stop()
	s.mutex.Unlock()
	var errs []error
	since := time.Now()
	for _, h := range s.all() {
		errs = append(errs, h.awaitEnd(since))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return errors.Join(append(errs, s.unsaved...)...)
}

// find returns the host of a room, or nil.
func (s *Set) find(name string) *host {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.hosts[name]
}

// hostFor returns the host of a room, which it starts if there is none.
func (s *Set) hostFor(name string) (*host, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.hostForLocked(name, name == mainRoom)
}

// hostForLocked is hostFor with the mutex held. A new room is listed or not, until its game says otherwise.
func (s *Set) hostForLocked(name string, listed bool) (*host, error) {
	switch h := s.hosts[name]; {
	case s.life.Err() != nil:
		return nil, ErrShuttingDown
	case h != nil:
		return h, nil
	case name == mainRoom:
	case len(s.hosts) >= s.config.MaxRooms:
		return nil, limitError{fmt.Errorf("the server has too many rooms: the limit is %d", s.config.MaxRooms)}
	case !s.pace.Allow():
		return nil, limitError{fmt.Errorf("too many rooms are starting: the limit is %d a second", s.config.MaxPerSecond)}
	}
	h := newHost(s, s.game, name, listed)
	if name == mainRoom {
		h.follow(s.lastMain)
		s.lastMain = h
	}
	s.hosts[name] = h
	go func() { s.forget(h, h.live(s.life)) }()
	return h, nil
}

func (s *Set) forget(h *host, unsaved error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if unsaved != nil {
		s.unsaved = append(s.unsaved, fmt.Errorf("saving room %s: %w", h.name, unsaved))
	}
	delete(s.hosts, h.name)
	close(h.done)
}

func (s *Set) all() []*host {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.hosts), func(a, b *host) int { return cmp.Compare(a.name, b.name) })
}

// Info describes a running room, as its last tick left it.
type Info struct {
	Name       string `json:"name"`
	Players    int    `json:"players"`
	MaxPlayers int    `json:"maxPlayers"`
	Open       bool   `json:"open"`
	Listed     bool   `json:"listed"`
	Tick       uint64 `json:"tick"`
	Paused     bool   `json:"paused,omitempty"`
}

// List returns the running rooms by name.
func (s *Set) List() []Info {
	list := []Info{}
	for _, h := range s.all() {
		if info, phase := h.status(); phase == running {
			list = append(list, info)
		}
	}
	return list
}

// Health fails if every room has stalled, or a node may run none. One room's trouble is not the server's.
func (s *Set) Health() error {
	if s.shared != nil {
		if err := s.shared.Health(); err != nil {
			return err
		}
	}
	if since := time.Since(s.born) - time.Duration(s.tickedAt.Load()); since > unhealthyAfter {
		return fmt.Errorf("no room has finished a tick for %v", since.Round(time.Second))
	}
	return nil
}
