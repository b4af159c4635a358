package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

// Room is a simulation with players. Declare its rules through the methods of Rules, call
// Start, and then call Tick.
//
// Each of the parts below has one job and owns its state. A part uses only parts above it.
type Room struct {
	*Rules // the same as the simulation's

	Simulation               // the world and its rules
	inputs       InputLog    // what has reached the room from outside, for recordings
	status                   // whether the room is open, listed or closed
	outgoing     outboxQueue // what waits to leave the room
	playerViews              // what each player sees
	roster                   // who is in the room
	notifier                 // what each player hears
	steering                 // what each player asks of its agent
	requests                 // the players' commands and their results
	rewinding                // where things were, and how far behind each player is
	accounts                 // the players' accounts and profiles
	moves                    // the players who are sent to other rooms
	calls                    // the calls of services, and their replies
	leaderboards             // scores, and the objects that show them
	membership               // how players join and leave
	outbox       Outbox      // the server's side of the outbox
	observers                // the outside code that takes part in each tick
}

// NewRoom returns a room with the built-in components and systems.
func NewRoom(config Config) *Room {
	r := new(Room)
	sim := &r.Simulation
	sim.init(config, r)
	sim.config.Options, sim.startErr = copyOptions(config.Options)
	views := visibility.New(sim.world, sim.builtins, visibility.Config{
		Sight: sim.config.Sight, LineOfSight: config.LineOfSight, Maps: sim.maps, Plane: config.Plane,
	})
	r.Rules = sim.Rules
	r.inputs = InputLog{sim: sim}
	r.status = status{sim: sim, listed: sim.config.Name == "main", locked: config.Created}
	r.outgoing = outboxQueue{sim: sim, run: config.Nonce.Run()}
	r.playerViews = playerViews{sim: sim, views: views}
	r.roster = newRoster(sim, &r.playerViews)
	r.notifier = notifier{sim: sim, roster: &r.roster, despawned: newDespawnedLog(sim.world, views)}
	r.steering = newSteering(sim, &r.roster, &r.inputs)
	r.requests = requests{sim: sim, roster: &r.roster, inputs: &r.inputs}
	r.rewinding = rewinding{sim: sim, requests: &r.requests, roster: &r.roster, inputs: &r.inputs}
	r.accounts = accounts{sim: sim, roster: &r.roster, status: &r.status, queue: &r.outgoing, faults: guard{name: "a player's profile"}}
	r.moves = moves{sim: sim, roster: &r.roster, queue: &r.outgoing, kinds: config.Kinds}
	r.calls = calls{sim: sim, queue: &r.outgoing}
	r.leaderboards = leaderboards{sim: sim, roster: &r.roster, queue: &r.outgoing}
	r.membership = membership{
		sim: sim, roster: &r.roster, inputs: &r.inputs, status: &r.status, notifier: &r.notifier, steering: &r.steering,
		queue: &r.outgoing, accounts: &r.accounts,
	}
	r.outbox = Outbox{
		inputs: &r.inputs, queue: &r.outgoing, accounts: &r.accounts, calls: &r.calls, boards: &r.leaderboards, membership: &r.membership,
	}
	r.observers = observers{sim: sim}
	return r
}

// Inputs returns the log of what reaches the room from outside its rules.
func (r *Room) Inputs() *InputLog { return &r.inputs }

func (r *Room) recordSend(c sentCommand) { r.inputs.addSend(c) }

func (r *Room) beforeDespawn(e ecs.Entity) (now bool) {
	if r.Seated() == 0 {
		return true // Nobody can hear about the entity, and it is not a seated player.
	}
	r.notifier.despawned.trace(e)
	return !r.membership.expel(e)
}
