package systems

// The players' part of a state is a count, and for each player in order of joining:
//
//	entity, identity, state, the tick at which it leaves, the tick until which it is throttled
//	whether it is kicked, and why
//	its input, its aim, and the agent that has them
//	a count and the name of each store that is hidden from it
//	a count and each object in its sight; of a team, only the first player has any

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// awayWithoutNet is the stored state of a player who is away and whose NetComponent has been
// taken off. The value of that component's field To is added to this number.
const awayWithoutNet = away + 1

func (p *player) storedState() playerState {
	if p.savedNet != nil {
		return awayWithoutNet + playerState(p.savedNet.To)
	}
	return p.state
}

func (r *roster) appendState(dst []byte) []byte {
	inSight := r.views.views.InSight()
	dst = pack.AppendUint(dst, len(r.players))
	for _, p := range r.players {
		dst = pack.AppendUint(pack.AppendText(pack.AppendUint(dst, p.entity), p.identity), p.storedState())
		dst = pack.AppendUint(pack.AppendUint(dst, p.leavesAt), p.throttledUntil)
		dst = pack.AppendText(pack.AppendBool(dst, p.kicked), p.kickReason)
		dst = pack.AppendUint(appendAim(appendAgentInput(dst, p.input), p.aim), p.steered)
		hidden := slices.DeleteFunc(slices.Clone(r.sim.world.Stores()), func(s *ecs.Store) bool { return !p.view.Hidden(s) })
		dst = pack.AppendUint(dst, len(hidden))
		for _, store := range hidden {
			dst = pack.AppendText(dst, store.Name())
		}
		dst = pack.AppendUint(dst, len(inSight[p.entity]))
		for _, e := range inSight[p.entity] {
			dst = pack.AppendUint(dst, e)
		}
	}
	return dst
}

func (r *restorer) readPlayers(in *pack.Reader) error {
	roster := &r.room.roster
	for range in.Items {
		e := ecs.Entity(in.Uint())
		if e == ecs.None || roster.byEntity[e] != nil {
			in.Fail("player %d is no entity, or is listed twice", e)
			break
		}
		p := roster.add(e, in.Text())
		state := playerState(in.UpTo(int(awayWithoutNet)+int(components.ToTeam), "a player's state"))
		if state >= awayWithoutNet {
			p.savedNet = &components.NetComponent{To: components.Recipients(state - awayWithoutNet)}
		}
		if roster.setSeat(p, min(state, away)); p.state == away {
			p.removeNet(r.sim.builtins.Net)
		}
		p.leavesAt, p.throttledUntil = r.rescale(in.Uint()), r.rescale(in.Uint())
		p.kicked, p.kickReason = in.Bool(), in.Text()
		p.input, p.aim, p.steered = readAgentInput(in), readAim(in), ecs.Entity(in.Uint())
		r.room.steering.resume(p)
		for range in.Items {
			p.view.SetHidden(r.sim.world.Store(in.Text()), true)
		}
		for range in.Items {
			r.inSight[e] = append(r.inSight[e], ecs.Entity(in.Uint()))
		}
	}
	return in.Finish()
}
