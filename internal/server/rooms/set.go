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

	"github.com/tickwire/tickwire/internal/server/boards"
	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

const (
	mainRoom = transport.DefaultRoom
	mainKind = transport.MainKind
	// unhealthyAfter is how long a server may go without finishing a tick and still count as healthy.
	unhealthyAfter = 10 * time.Second
)

// ErrShuttingDown is why a Set that has stopped starts no room.
var ErrShuttingDown = errors.New("the server is shutting down")

// A limitError says which limit keeps a room from starting.
type limitError struct{ error }

// Set is a server's rooms. It is safe for concurrent use.
type Set struct {
	config     serverconfig.Config
	store      saves.Store  // nil if rooms are not saved
	cluster    saves.Shared // the same as store in a cluster, and otherwise nil
	tickets    *tickets.Sealer
	register   tickets.Register
	database   *database.Handle
	services   *services.Caller
	boards     *boards.Refresher
	modulePool *backend.Pool
	metrics    *metrics.Server

	ctx        context.Context // ends when Run stops the rooms
	stop       context.CancelFunc
	begun      chan struct{} // closed by Run; no room ticks before that
	createdAt  time.Time
	tickedAt   atomic.Int64             // when any room last ticked, as the time since createdAt
	nodes      atomic.Pointer[[]string] // the addresses of the cluster's nodes
	tickSlots  tickSlots
	printLimit ratelimit.Bucket // of all rooms together
	// quotaWarnings throttles a warning that any client can cause.
	quotaWarnings rate.Sometimes
	ledgerErrors  rate.Sometimes

	kindComponents kindComponents

	mutex     sync.Mutex
	game      Game
	runners   map[string]*roomRunner
	startRate *rate.Limiter
	lastMain  *roomRunner
	unsaved   []error // the errors of the rooms that could not be saved when the server stopped
}

// New starts the room "main", unless another node has it. The config must have passed through
// serverconfig.WithDefaults, and the store and its identity are nil if rooms are not saved. If New succeeds, the
// caller must call Run.
func New(game Game, config serverconfig.Config, store saves.Store, identity []byte, sealer *tickets.Sealer, modulePool *backend.Pool, metrics *metrics.Server) (*Set, error) {
	s := &Set{
		config: config, store: store, tickets: sealer, modulePool: modulePool, metrics: metrics, game: game, runners: map[string]*roomRunner{},
		begun: make(chan struct{}), createdAt: time.Now(), tickSlots: newTickSlots(), printLimit: newPrintLimit(printingRooms),
		startRate: rate.NewLimiter(rate.Limit(config.MaxNewRoomsPerSecond), config.MaxRooms), quotaWarnings: rate.Sometimes{Interval: repeatLogEvery},
		register: registerFor(store), ledgerErrors: rate.Sometimes{Interval: repeatLogEvery},
	}
	packModules(game)
	brokenKinds := s.kindComponents.learn(game)
	check := saveCheck{game, config, store}
	if err := check.checkOwner(); err != nil {
		return nil, err
	}
	if err := s.openOutside(identity); err != nil {
		return nil, err
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.cluster, _ = store.(saves.Shared)
	go s.watchForStalls()
	main, _ := s.runnerFor(mainRoom) // No limit applies to "main".
	<-main.ready
	if err := main.startErr; err != nil && !errors.Is(err, saves.ErrElsewhere) && !errors.Is(err, saves.ErrUnavailable) { // After those two errors, Run tries again.
		s.stop()
		<-main.done
		_ = s.closeOutside()                      // Nothing has been written yet.
		if errors.Is(err, systems.ErrWouldLose) { // The operator should see all that --allow-data-loss would drop.
			check.report(context.Background(), s.isRunning)
		}
		return nil, err
	}
	brokenKinds.log(config.Logger)
	check.beginReport(s.ctx, s.isRunning)
	return s, nil
}

// Run lets the rooms tick until ctx ends, and then stops them. An error names the
// rooms whose last state could not be saved, and those that have stalled and are left behind.
func (s *Set) Run(ctx context.Context) error {
	close(s.begun)
	s.noteProgress(time.Now())
	var background sync.WaitGroup
	if s.cluster != nil {
		background.Go(func() { s.keepReporting(ctx) })
	}
	background.Go(func() { s.watchDatabase(ctx) })
	go s.keepWaking()
	for ctx.Err() == nil {
		main, _ := s.runnerFor(mainRoom) // No limit applies to "main".
		_ = main.awaitDone(ctx)          // The loop checks ctx.
	}
	background.Wait()
	return errors.Join(s.stopRooms(), s.closeOutside())
}

func (s *Set) stopRooms() error {
	s.mutex.Lock()
	s.stop()
	s.mutex.Unlock()
	var errs []error
	since := time.Now()
	for _, r := range s.all() {
		errs = append(errs, r.awaitShutdown(since))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return errors.Join(append(errs, s.unsaved...)...)
}

// find returns the runner of a room, or nil.
func (s *Set) find(name string) *roomRunner {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.runners[name]
}

// runnerFor returns the runner of a room, and starts the room if it is not running.
func (s *Set) runnerFor(name string) (*roomRunner, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.runnerForLocked(name, beginning{kind: mainKind, listed: name == mainRoom, needsSave: roomname.IsCreated(name)})
}

// runnerForLocked is runnerFor with the mutex held.
func (s *Set) runnerForLocked(name string, begin beginning) (*roomRunner, error) {
	switch r := s.runners[name]; {
	case s.ctx.Err() != nil:
		return nil, ErrShuttingDown
	case r != nil:
		return r, nil
	case name == mainRoom:
	case len(s.runners) >= s.config.MaxRooms:
		return nil, limitError{fmt.Errorf("the server has too many rooms: the limit is %d", s.config.MaxRooms)}
	case !s.startRate.Allow():
		return nil, limitError{fmt.Errorf("too many rooms are starting: the limit is %d a second", s.config.MaxNewRoomsPerSecond)}
	}
	r := newRoomRunner(s, s.game, name, begin)
	if name == mainRoom {
		if s.lastMain != nil { // That runner has finished.
			r.restarts = s.lastMain.restarts
			r.restarts.isRestart = true
		}
		s.lastMain = r
	}
	s.runners[name] = r
	go func() { s.forget(r, r.run(s.ctx)) }()
	return r, nil
}

func (s *Set) forget(r *roomRunner, unsaved error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if unsaved != nil {
		s.unsaved = append(s.unsaved, fmt.Errorf("saving room %s: %w", r.name, unsaved))
	}
	delete(s.runners, r.name)
	close(r.done)
}

// currentGame returns the game that new rooms get.
func (s *Set) currentGame() Game {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.game
}

func (s *Set) all() []*roomRunner {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.runners), func(a, b *roomRunner) int { return cmp.Compare(a.name, b.name) })
}

// List returns the running rooms, sorted by name.
func (s *Set) List() []Info {
	list := []Info{}
	for _, r := range s.all() {
		if info, phase := r.status.get(); phase == running {
			list = append(list, info)
		}
	}
	return list
}

// savesOutlastServer reports whether the rooms are still there after a restart.
func (s *Set) savesOutlastServer() bool {
	_, inMemory := s.store.(*saves.Memory)
	return s.store != nil && !inMemory
}

// noteProgress tells Health that the server has not stalled.
func (s *Set) noteProgress(now time.Time) { s.tickedAt.Store(int64(now.Sub(s.createdAt))) }

// Health fails if every room has stalled, or if this node may not run rooms. A single stalled room does not count.
func (s *Set) Health() error {
	if s.cluster != nil {
		if err := s.cluster.Health(); err != nil {
			return err
		}
	}
	if since := time.Since(s.createdAt) - time.Duration(s.tickedAt.Load()); since > unhealthyAfter {
		return fmt.Errorf("no room has finished a tick for %v", since.Round(time.Second))
	}
	return nil
}
