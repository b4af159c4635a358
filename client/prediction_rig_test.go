package client_test

import (
	"fmt"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/backend"
)

// In the shooting range, players walk, fire rockets at a wall, light flares and plant flags. Flares have no cooldown
// and last for ever, so the nth press lights the nth flare however late it is. The server alone jams guns, shoves
// players and keeps their age.
const (
	rangeGame = `
World:Component("Gun", { cooldown = "int", shots = "int", flares = "int", age = "int" })
World:Component("Rocket", { serial = "int", life = "int" })
World:Component("Flag", { serial = "int" })
World:Component("Flare", { serial = "int" })
World:Component("Flags", { planted = "int", disorder = "int" })
World:Component("Wall", { dents = "int" })
World:OnStart(function()
  World:Spawn({ NetComponent = {}, Wall = {}, Position = { x = 10.003 }, Collider = { shape = "box", height = 1000 } })
end)
Players:OnJoin(function(player)
  player:Add("Flags", {})
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Agent = {}, Gun = {}, Position = { y = 50 * #Players:GetAll() },
    Velocity = {}, Collider = {} })
end)
World:System("age", { query = { "Gun" }, each = function(gun) gun.age = gun.age + 1 end })
Commands:Define("jam", { from = "player", run = function(_, player)
  for _, gun in player:Owned("Gun") do gun.cooldown = 20 end
end })
Commands:Define("shove", { from = "player", params = { by = "float" }, run = function(params, player)
  for _, _, position in player:Owned("Gun", "Position") do position.y = position.y + params.by end
end })
Commands:Define("lift", { from = "player", run = function(_, player)
  for _, _, position in player:Owned("Gun", "Position") do
    World:Spawn({ NetComponent = {}, Position = { x = position.x, y = position.y - 3.001 }, Velocity = { y = 1.237 },
      Collider = { shape = "box", width = 5, response = "push" } })
  end
end })
`
	rangeRules = `
World:System("walk", { query = { "AgentInput", "Velocity" }, each = function(input, velocity)
  velocity.x, velocity.y = input.moveX * %v, input.moveY * 4.7
end })
World:System("fire", { query = { "AgentInput", "Gun" }, each = function(input, gun, me)
  gun.cooldown = math.max(gun.cooldown - 1, 0)
  if input.pressed %% 2 == 0 and input.buttons == 0 or gun.cooldown > 0 then return end
  gun.cooldown, gun.shots = 3, gun.shots + 1
  World:Spawn({ NetComponent = {}, Owner = me.Owner, Position = me.Position, Velocity = { x = 21.3 },
    Collider = { width = 0.2, response = "pass" }, Rocket = { serial = gun.shots, life = 40 } })
  me:Notify("bang", gun.shots)
end })
World:System("light", { query = { "AgentInput", "Gun" }, each = function(input, gun, me)
  if input.pressed < 2 then return end
  gun.flares = gun.flares + 1
  World:Spawn({ NetComponent = {}, Owner = me.Owner, Flare = { serial = gun.flares } })
  Players:NotifyOne(me.Owner.player, "lit", gun.flares)
end })
World:System("burn", { query = { "Rocket" }, each = function(rocket, me)
  rocket.life = rocket.life - 1
  if rocket.life == 0 then me:Despawn() end
end })
Events:OnTouch("Rocket", "Wall", function(rocket, wall)
  wall.Wall.dents = wall.Wall.dents + 1
  rocket:Notify("boom", rocket.Rocket.serial)
  rocket:Despawn()
end)
Commands:Define("plant", { from = "player", params = { serial = "int" }, run = function(params, player)
  local flags = player.Flags
  if params.serial ~= flags.planted + 1 then flags.disorder = flags.disorder + 1 end
  flags.planted = flags.planted + 1
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Flag = { serial = params.serial } })
  Players:NotifyOne(player, "planted", params.serial)
end })
`
)

var steadyLine = transport.Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond}

// A shootingRange is a room that ticks in virtual time, and that a test can pause, reload and look into.
type shootingRange struct {
	t        *testing.T
	files    fstest.MapFS
	listener *transport.MemoryListener
	shooters []*shooter
	log      testkit.Log
	stats    netsync.Stats

	mutex  sync.Mutex
	game   *tickwire.Game
	room   *tickwire.Room
	paused bool
}

func withRange(t *testing.T, test func(*testing.T, *shootingRange)) {
	t.Helper()
	withFiles(t, testkit.Files{"game.lua": rangeGame, "predicted.lua": fmt.Sprintf(rangeRules, 5.3)}, test)
}

func withFiles(t *testing.T, texts testkit.Files, test func(*testing.T, *shootingRange)) {
	t.Helper()
	files := testkit.FS(texts)
	withGame(t, testgame.LoadFS(t, files, "range"), func(t *testing.T, r *shootingRange) {
		r.files = files
		test(t, r)
	})
}

func withGame(t *testing.T, game *tickwire.Game, test func(*testing.T, *shootingRange)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &shootingRange{t: t, game: game, listener: transport.NewMemoryListener()}
		r.room = testkit.Must(game.NewRoom(tickwire.RoomConfig{Name: "main", Logger: r.log.Logger()}))
		replicator := netsync.New(r.room, netsync.Config{LogMistakes: true, Logger: r.log.Logger(), Stats: &r.stats})
		backend.New(r.room, replicator.OpenMail(), backend.Config{Uploads: backend.Any})
		var running sync.WaitGroup
		ctx := t.Context()
		running.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Second / 30) {
				r.visit(func() {
					if r.paused {
						replicator.Sessions.KeepAlive()
					} else if err := r.room.Tick(); err != nil {
						t.Error(err)
					}
				})
			}
			replicator.Close("the test is over")
			r.room.Release()
		})
		running.Go(func() {
			for conn, err := r.listener.Accept(ctx); err == nil; conn, err = r.listener.Accept(ctx) {
				running.Go(func() {
					if request, err := netsync.ReadRequest(conn); err == nil {
						replicator.Lobby.Open(request).Serve(conn)
					}
				})
			}
		})
		t.Cleanup(running.Wait)
		test(t, r)
	})
}

// visit runs between two ticks.
func (r *shootingRange) visit(run func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	run()
}

func (r *shootingRange) reload(speed float64) {
	r.files["predicted.lua"].Data = fmt.Appendf(nil, rangeRules, speed)
	r.reread()
}

func (r *shootingRange) reread() {
	r.visit(func() {
		r.game = testkit.Must(r.game.Reread())
		testkit.NoError(r.t, r.game.Reload(r.room))
	})
}

// play runs every client's frames, 60 a second.
func (r *shootingRange) play(span time.Duration) {
	r.t.Helper()
	for end := time.Now().Add(span); time.Now().Before(end); time.Sleep(time.Second / 60) {
		for _, s := range r.shooters {
			if !s.hidden {
				testkit.NoError(r.t, s.Frame())
				s.look()
			}
		}
	}
}

// A thing is a notification or a spawn, with the serial number that the game has given it.
type thing struct {
	name   string
	serial int
}

// A shooter is a client that notes what it hears and is shown.
type shooter struct {
	*client.Client
	r      *shootingRange
	line   *transport.Line
	hidden bool // The client gets no frames, as in a hidden tab.
	flags  int
	flares int
	heard  map[thing]int
	ids    map[thing]map[ecs.Entity]bool // every id under which a spawn has been shown
	shown  map[thing]predict.Object      // in the last frame
	moved  map[ecs.Entity]bool           // by a correction
}

func (r *shootingRange) join(link transport.Link, config client.Config) *shooter {
	r.t.Helper()
	s := &shooter{r: r, line: transport.NewLine(link), heard: map[thing]int{}, ids: map[thing]map[ecs.Entity]bool{}, moved: map[ecs.Entity]bool{}}
	var log testkit.Log
	config.Logger = log.Logger()
	r.t.Cleanup(func() {
		if log.Has("level=ERROR") {
			r.t.Errorf("the client has logged an error:\n%s", log.String())
		}
	})
	config.OnNotification = func(n client.Notification) { s.heard[thing{n.Name, int(n.Data.(float64))}]++ }
	s.Client = testkit.Must(client.Join(r.t.Context(), r.listener.DialOver(s.line), "tickwire://memory/main", config))
	r.t.Cleanup(s.Close)
	r.shooters = append(r.shooters, s)
	r.play(2 * time.Second)
	if s.Predictor() == nil {
		r.t.Fatal("the client does not predict")
	}
	return s
}

func (s *shooter) look() {
	p := s.Predictor()
	if p == nil {
		return
	}
	s.shown = map[thing]predict.Object{}
	p.TakeErrors(func(id ecs.Entity, _ components.Position) { s.moved[id] = true })
	for _, o := range p.Objects() {
		for _, name := range []string{"Rocket", "Flag", "Flare"} {
			serial, has := number(p.World(), o.Entity, name, "serial")
			if !has {
				continue
			}
			it := thing{name, serial}
			if _, twice := s.shown[it]; twice {
				s.r.t.Fatalf("%v is shown twice", it)
			}
			if s.shown[it] = o; s.ids[it] == nil {
				s.ids[it] = map[ecs.Entity]bool{}
			}
			s.ids[it][o.ID] = true
		}
	}
}

func number(w *ecs.World, e ecs.Entity, component, field string) (n int, has bool) {
	c, unknown := w.Component(component)
	if unknown != nil || !w.Has(e, c) {
		return 0, false
	}
	value, _ := w.Get(e, c).Number(testkit.Must(c.Schema().Field(field)))
	return int(value), true
}

// body returns the player's agent as it is predicted.
func (s *shooter) body() predict.Object {
	for _, o := range s.Predictor().Objects() {
		if ecs.NewMap[components.Agent](s.Predictor().World()).Has(o.Entity) {
			return o
		}
	}
	s.r.t.Fatal("the agent is not predicted")
	return predict.Object{}
}

// onServer returns a whole number that the server holds.
func (s *shooter) onServer(e ecs.Entity, component, field string) (n int) {
	s.r.visit(func() { n, _ = number(s.r.room.World(), e, component, field) })
	return n
}

func (s *shooter) set(input components.AgentInput) { testkit.NoError(s.r.t, s.SetInput(input)) }

func (s *shooter) press(buttons int32) {
	input := s.Input()
	input.Pressed = buttons
	s.set(input)
}

func (s *shooter) tap() { s.press(1) }

func (s *shooter) light() {
	s.flares++
	s.press(2)
}

func (s *shooter) send(name string, params map[string]any) {
	testkit.NoError(s.r.t, s.Send(name, params, nil))
}

func (s *shooter) plant() {
	s.flags++
	s.send("plant", map[string]any{"serial": s.flags})
}

// wantOnce checks that the notifications, and the spawns, with the serial numbers up to count came once each.
func (s *shooter) wantOnce(notification, spawn string, count int) {
	s.r.t.Helper()
	for serial := 1; serial <= count+1; serial++ {
		heard, ids, want := s.heard[thing{notification, serial}], len(s.ids[thing{spawn, serial}]), min(count+1-serial, 1)
		if heard != want || ids != want {
			s.r.t.Errorf("%s %d of %d was heard %d times, and shown under %d ids", spawn, serial, count, heard, ids)
		}
	}
}

// settle brings the players to rest, and checks that each prediction has converged on the server's world.
func (r *shootingRange) settle() {
	r.t.Helper()
	for _, s := range r.shooters {
		s.set(components.AgentInput{})
	}
	r.play(4 * time.Second)
	for _, s := range r.shooters {
		r.visit(func() {
			objects := s.Predictor().Objects()
			if want := len(r.room.AppendOwned(nil, s.Player())) + 1; len(objects) != want {
				r.t.Errorf("%d objects are predicted, and the server has %d", len(objects), want)
			}
			for _, o := range objects {
				if at := r.room.Builtins().Position.Get(o.Server); !r.room.World().Alive(o.Server) || at != nil && *at != o.Now {
					r.t.Errorf("%+v is predicted, and the server has it at %v", o, at)
				}
			}
		})
	}
	r.visit(func() { r.paused = true })
	r.play(2 * time.Second)
	r.visit(func() {
		for _, s := range r.shooters {
			if err := stepclient.Compare(r.room, s.Player(), s.Replica()); err != nil || s.Stats().Mismatches != 0 {
				r.t.Errorf("the replica is wrong: %v, %+v", err, s.Stats())
			}
		}
		r.paused = false
	})
}
