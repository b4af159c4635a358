package probe

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/systems/visibility"
)

// PageSize is the most entities on a Page.
const PageSize = 100

// One call of Scan ends after so long, or after so many indexes.
const (
	scanTime    = time.Millisecond
	scanIndexes = 1 << 14
)

// What is asked for may have gone since the page was drawn.
var (
	ErrNoPlayer = errors.New("the room has no such player")
	ErrNoEntity = errors.New("the entity is gone, or the chosen player does not see it")
)

// Selection says which entities to list.
type Selection struct {
	Store  string     // empty for all
	Player ecs.Entity // whose view, or None for the server's
	Search Search
}

// Page is a run of entities in order of index, with long values cut short.
type Page struct {
	Entities []json.RawMessage `json:"entities"`
	Next     uint32            `json:"next"` // the index to go on from, or 0 at the end
}

// Scan adds to a page from its Next on, and reports whether it is complete. A large
// world takes many calls, between which it can tick.
func (p *Probe) Scan(s Selection, page *Page) (complete bool, err error) {
	eyes, err := p.eyesOf(s.Player)
	if err != nil {
		return false, err
	}
	world, began := p.room.World(), time.Now()
	for end := page.Next + scanIndexes; page.Next < end; page.Next++ {
		if page.Next >= world.IndexLimit() {
			page.Next = 0
			return true, nil
		}
		e := world.EntityAt(page.Next)
		if e == ecs.None {
			continue
		}
		if s.selects(eyes, e) {
			if len(page.Entities) == PageSize {
				return true, nil
			}
			page.Entities = append(page.Entities, eyes.print(e, dump.Excerpt{MaxItems: 6, MaxTextBytes: 256}))
		}
		if time.Since(began) > scanTime {
			end = page.Next
		}
	}
	return false, nil
}

func (s Selection) selects(eyes eyes, e ecs.Entity) bool {
	table, _ := eyes.world.Locate(e)
	return (s.Store == "" || s.Store == table.Store().Name()) && eyes.sees(e) && s.Search.matches(eyes, e)
}

// Entity returns one entity, as a player is sent it or with None as the server has it.
func (p *Probe) Entity(e, player ecs.Entity) (json.RawMessage, error) {
	eyes, err := p.eyesOf(player)
	if err != nil {
		return nil, err
	}
	if !eyes.sees(e) {
		return nil, ErrNoEntity
	}
	return eyes.print(e, dump.Excerpt{MaxItems: 1000, MaxTextBytes: maxTextBytes}), nil
}

// eyes are a player's, or without a view the server's.
type eyes struct {
	world *ecs.World
	view  *visibility.View
}

func (p *Probe) eyesOf(player ecs.Entity) (eyes, error) {
	y := eyes{p.room.World(), p.room.Views().Of(player)}
	if player != ecs.None && y.view == nil {
		return y, ErrNoPlayer
	}
	return y, nil
}

func (y eyes) sees(e ecs.Entity) bool { return y.world.Alive(e) && (y.view == nil || y.view.Sees(e)) }

func (y eyes) reads(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool {
	return y.view == nil || y.view.Access(e).Reads(f.Send)
}

func (y eyes) assetOf(e ecs.Entity) *ecs.Template {
	if y.view == nil {
		return y.world.AssetOf(e)
	}
	return y.view.AssetOf(e)
}

func (y eyes) print(e ecs.Entity, excerpt dump.Excerpt) json.RawMessage {
	excerpt.Sent, excerpt.Sees, excerpt.Asset = y.reads, y.sees, y.assetOf
	return dump.Entity(y.world, e, excerpt)
}
