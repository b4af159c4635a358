package replica_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

var seeds = flag.Uint64("seeds", 4, "how many pairs of random games to play")

// Dossier has fields for each audience.
type Dossier struct {
	Open    int32
	Weight  float64 `net:"precision=0.1"`
	Trail   []int32
	Suspect ecs.Entity
	Rank    int32   `net:"owner"`
	Plan    float32 `net:"team,precision=0.1"`
	Nobody  int32   `net:"never"`
}

// Cloak puts an object under a rule that hides it from the spy.
type Cloak struct{}

// A cover is a way to hide an object from the spy.
type cover int

const (
	uncovered cover = iota
	toOwner
	toTeam
	cloaked
	unreplicated
	outOfSight // only in a room with sight
)

const spyTeam, sightRadius = 1, 10

// A look is the state of an object.
type look struct {
	cover            cover
	owner, suspect   int // places among the players and the objects
	allied, healthy  bool
	x, plan          float32
	open, rank, turn int32
}

type object struct {
	entity ecs.Entity
	store  *ecs.Store
	look   look // what the spy finds when it sees the object
	// The spy never sees a phantom and never owns a stranger, so their assets can be secret.
	isPhantom, isStranger bool
}

// A plot is a random game. All that its spy may know comes from one generator, and all
// else from another.
type plot struct {
	*systems.Room
	t              *testing.T
	public, secret *rand.Rand
	churn          *rand.Rand // one of the two: it decides when phantoms come and go
	replicator     *netsync.Replicator
	spy            *stepclient.Peer
	others         []*stepclient.Peer // the first sees all that is in sight
	assets         []*ecs.Template
	objects        []*object
	hidden         map[*ecs.Store]bool // from the spy
	names          map[ecs.Entity]string

	// What the spy has got in each tick.
	frames, decoded [][]string
}

func newPlot(t *testing.T, publicSeed, secretSeed uint64, spawnsAlike bool) *plot {
	p := &plot{
		Room: systems.NewRoom(systems.Config{Sight: publicSeed%2 == 1}), t: t,
		public: rand.New(rand.NewPCG(publicSeed, 0)), secret: rand.New(rand.NewPCG(publicSeed, secretSeed)),
		hidden: map[*ecs.Store]bool{}, names: map[ecs.Entity]string{},
	}
	if p.churn = p.secret; spawnsAlike {
		p.churn = p.public
	}
	world := p.World()
	p.replicator = netsync.New(p.Room, netsync.Config{})
	p.AddVisibilityRule(ecs.NewMap[Cloak](world).Component(), func(player, _ ecs.Entity) bool { return player != p.spy.Player() })
	p.defineAssets()
	testkit.NoError(t, p.Start())
	p.spy, p.others = p.join(), []*stepclient.Peer{p.join()}
	p.step()
	testkit.NoError(t, world.Add(p.spy.Player(), components.Team{ID: spyTeam}, components.Position{}, components.Sight{Radius: sightRadius}))
	testkit.NoError(t, world.Add(p.others[0].Player(), components.Position{}, components.Sight{Radius: 1000}))
	for i := range 36 {
		store := world.Store([]string{"main", "vault", "cellar"}[i%3])
		p.objects = append(p.objects, &object{store: store, look: look{cover: toOwner}, isPhantom: i/3%4 == 0, isStranger: i/3%4 == 1})
	}
	return p
}

// defineAssets starts with three that only an owner can tell apart.
func (p *plot) defineAssets() {
	ecs.NewMap[Dossier](p.World())
	for i, d := range []Dossier{{Open: 5}, {Open: 5, Rank: 1}, {Open: 5, Rank: 2}, {Open: 6, Plan: 1}, {Open: 6, Plan: 2}, {Open: 7}, {Open: 8}} {
		asset, err := p.World().DefineAsset(fmt.Sprint("asset", i), "", d)
		testkit.NoError(p.t, err)
		if i == 1 || i == 2 {
			asset.SetBase(p.assets[0])
		}
		p.assets = append(p.assets, asset)
	}
}

func (p *plot) join() *stepclient.Peer { return stepclient.Join(p.replicator, netsync.Request{}) }

func (p *plot) reconnect() {
	client, server := transport.Pipe()
	testkit.NoError(p.t, client.WriteFrame(wire.Hello{Resume: p.spy.Welcome.Resume, Epoch: p.spy.Welcome.Epoch}.Append(nil)))
	request, err := netsync.ReadRequest(server)
	testkit.NoError(p.t, err)
	p.spy.Link = p.replicator.Lobby.Open(request)
}

func (p *plot) play(ticks int) *plot {
	for range ticks {
		p.upheaval()
		for i, o := range p.objects {
			p.respawn(i, o)
			// Objects rest for long, so that a stale step has time to show.
			if p.public.IntN(5) == 0 {
				o.look = p.draw(p.public, o, o.look)
			}
		}
		for _, o := range p.objects {
			p.pose(o)
		}
		p.step()
	}
	return p
}

// upheaval changes who is there, and which stores they see.
func (p *plot) upheaval() {
	store, other := p.objects[1+p.public.IntN(2)].store, p.others[len(p.others)-1].Player()
	switch p.public.IntN(24) {
	case 0, 1, 2:
		p.hidden[store] = true
		testkit.NoError(p.t, p.Hide(store, p.spy.Player()))
	case 3, 4, 5:
		p.hidden[store] = false
		testkit.NoError(p.t, p.Show(store, p.spy.Player()))
	case 6:
		if len(p.others) > 1 {
			testkit.NoError(p.t, p.Hide(store, other))
		}
	case 7, 8:
		testkit.NoError(p.t, p.Show(store, other))
	case 9:
		p.reconnect()
	case 10:
		testkit.NoError(p.t, p.spy.Link.Deliver([]byte{byte(wire.TypeResync)}))
	case 11:
		if len(p.others) < 3 {
			p.others = append(p.others, p.join())
		}
	}
}

func (p *plot) respawn(i int, o *object) {
	assets, choice, when := p.assets, p.public, p.public.IntN(60)
	if o.isPhantom {
		choice, when = p.secret, p.churn.IntN(5)
	} else if o.isStranger {
		assets, choice = assets[:3], p.secret
	}
	if o.entity != ecs.None && when > 0 {
		return
	}
	p.World().Despawn(o.entity)
	var err error
	o.entity, err = o.store.Spawn(assets[choice.IntN(len(assets))], components.NetComponent{})
	testkit.NoError(p.t, err)
	p.names[o.entity] = fmt.Sprint("object ", i)
	if !o.isPhantom {
		o.look = p.draw(p.public, o, o.look)
	}
}

// draw changes some of a look.
func (p *plot) draw(random *rand.Rand, o *object, l look) look {
	if random.IntN(2) == 0 {
		l.cover, l.owner, l.allied, l.healthy = uncovered, random.IntN(3), random.IntN(3) == 0, random.IntN(2) == 0
		if o.isPhantom || random.IntN(2) == 0 {
			l.cover = toOwner + cover(random.IntN(4))
			if p.Config().Sight && random.IntN(4) == 0 {
				l.cover = outOfSight
			}
		}
	}
	if o.isStranger && l.owner == 0 {
		l.owner = 1
	}
	l.x = sightRadius * (0.9 + 0.19*random.Float32()) // about half are in the margin of sight
	l.plan, l.rank, l.turn, l.suspect = random.Float32()*9, random.Int32N(9), l.turn+random.Int32N(3), random.IntN(len(p.objects))
	if l.open = random.Int32N(9); l.open == 0 {
		l.open = random.Int32() // too far for a step
	}
	return l
}

func (p *plot) isHidden(o *object) bool { return o.look.cover != uncovered || p.hidden[o.store] }

// pose gives an object its look, and secret values for all that the spy may not see of it.
func (p *plot) pose(o *object) {
	l, secret := o.look, p.draw(p.secret, &object{}, look{})
	switch {
	case p.hidden[o.store]:
		l = secret
	case l.cover == cloaked || l.cover == unreplicated:
		secret.cover = l.cover
		l = secret
	case l.cover != uncovered:
		secret.cover, secret.owner, secret.allied = l.cover, 1+p.secret.IntN(2), false
		l = secret
	case l.owner != 0 && l.allied:
		l.rank = secret.rank
	case l.owner != 0:
		l.rank, l.plan = secret.rank, secret.plan
	}
	suspect := p.objects[l.suspect]
	if other := p.objects[secret.suspect]; p.isHidden(suspect) && p.isHidden(other) {
		suspect = other
	}
	d := Dossier{l.open, float64(l.turn), []int32{l.turn, l.open}, suspect.entity, l.rank, l.plan, secret.rank}
	if l.open == 1 {
		d.Weight = 1e30 // too large to round
	}
	if l.cover == outOfSight {
		l.x += sightRadius
	}
	b, to := p.Builtins(), map[cover]components.Recipients{toOwner: components.ToOwner, toTeam: components.ToTeam}[l.cover]
	testkit.NoError(p.t, p.World().Add(o.entity, d))
	setIf(p, b.Net, o, l.cover != unreplicated, components.NetComponent{To: to})
	setIf(p, ecs.NewMap[Cloak](p.World()), o, l.cover == cloaked, Cloak{})
	setIf(p, b.Position, o, l.cover == outOfSight || !l.healthy, components.Position{X: l.x})
	setIf(p, b.Health, o, l.healthy, components.Health{Current: l.turn})
	setIf(p, b.Team, o, l.allied, components.Team{ID: spyTeam})
	setIf(p, b.Owner, o, l.owner < 2, components.Owner{Player: []*stepclient.Peer{p.spy, p.others[0]}[l.owner%2].Player()})
}

func setIf[T any](p *plot, m ecs.Map[T], o *object, has bool, value T) {
	if has {
		testkit.NoError(p.t, p.World().Add(o.entity, value))
	} else {
		m.Remove(o.entity)
	}
}

// step runs a tick, takes down what the spy gets, and checks every replica.
func (p *plot) step() {
	testkit.NoError(p.t, p.Tick())
	var frames []string
	for _, frame := range p.spy.Frames() {
		testkit.NoError(p.t, p.spy.Take(frame))
		switch wire.TypeOf(frame) {
		case wire.TypeKeyframe: // the epoch is random, and follows the type as an Ack's tick does
			frames = append(frames, fmt.Sprintf("keyframe %x", frame[len(wire.Ack{Tick: p.spy.Epoch()}.Append(nil)):]))
		case wire.TypeBatch:
			frames = append(frames, fmt.Sprintf("%x", frame))
		}
	}
	for i, client := range append([]*stepclient.Peer{p.spy}, p.others...) {
		testkit.NoError(p.t, client.Sync())
		testkit.NoError(p.t, stepclient.Compare(p.Room, client.Player(), client.Replica))
		p.names[client.Player()] = fmt.Sprint("player ", i)
	}
	p.frames = append(p.frames, frames)
	p.decoded = append(p.decoded, p.spy.Decoded(func(e ecs.Entity) string { return p.names[e] }))
}

// playTwice plays pairs of games that differ only in what is hidden from the spy.
func playTwice(t *testing.T, spawnsAlike bool, got func(*plot) [][]string) {
	for seed := range *seeds {
		a, b := newPlot(t, seed, 1, spawnsAlike).play(100), newPlot(t, seed, 2, spawnsAlike).play(100)
		for tick, one := range got(a) {
			if other := got(b)[tick]; !slices.Equal(one, other) {
				t.Fatalf("seed %d, tick %d: the spy gets\n%v\nand with other secrets\n%v", seed, tick+1, without(one, other), without(other, one))
			}
		}
		if a.others[0].Bytes == b.others[0].Bytes && slices.Equal(a.others[0].Decoded(ecsID), b.others[0].Decoded(ecsID)) {
			t.Errorf("seed %d: the secrets made no difference to the player who may see them", seed)
		}
		if a.spy.Keyframes < 2 {
			t.Errorf("seed %d: the spy never started over", seed)
		}
	}
}

func ecsID(e ecs.Entity) string { return fmt.Sprint(e) }

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func TestAHiddenPastChangesNoByteOfAPlayersFrames(t *testing.T) {
	playTwice(t, true, func(p *plot) [][]string { return p.frames })
}

func TestHiddenSpawnsChangeOnlyIDsAndSlots(t *testing.T) {
	playTwice(t, false, func(p *plot) [][]string { return p.decoded })
}
