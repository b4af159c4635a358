package inspector

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
)

const maxSearchBytes = 256

// entities returns one page of a room's entities. It fills the page in short steps between the room's ticks. After
// each step it waits for as long as the step took, so that a search of a large world does not delay the ticks.
func (a api) entities(r *http.Request) (page probe.Page, err error) {
	selection, from, err := parseSelection(r)
	page = probe.Page{Entities: []json.RawMessage{}, Next: from}
	for complete := false; err == nil && !complete; {
		var took time.Duration
		err = a.inspect(r, func(p *probe.Probe) (err error) {
			began := time.Now()
			complete, err = p.Scan(selection, &page)
			took = time.Since(began)
			return err
		})
		if !complete {
			time.Sleep(took)
		}
	}
	return page, err
}

func parseSelection(r *http.Request) (s probe.Selection, from uint32, err error) {
	query := r.URL.Query()
	if len(query.Get("search")) > maxSearchBytes {
		return s, 0, requestError{fmt.Errorf("a search has at most %d bytes", maxSearchBytes)}
	}
	player, playerErr := parseNumber("player", query.Get("player"), 53)
	index, indexErr := parseNumber("from", query.Get("from"), 24)
	s = probe.Selection{Store: query.Get("store"), Player: ecs.Entity(player), Search: probe.ParseSearch(query.Get("search"))}
	return s, uint32(index), errors.Join(playerErr, indexErr)
}

func (a api) entity(r *http.Request) (entity json.RawMessage, err error) {
	id, idErr := parseNumber("id", r.PathValue("id"), 53)
	player, playerErr := parseNumber("player", r.URL.Query().Get("player"), 53)
	if err := errors.Join(idErr, playerErr); err != nil {
		return nil, err
	}
	err = a.inspect(r, func(p *probe.Probe) (err error) {
		entity, err = p.Entity(ecs.Entity(id), ecs.Entity(player))
		return err
	})
	return entity, err
}

// parseNumber reads an empty text as 0.
func parseNumber(name, text string, bits int) (uint64, error) {
	n, err := strconv.ParseUint(cmp.Or(text, "0"), 10, bits)
	if err != nil {
		return 0, requestError{fmt.Errorf("%s must be a whole number below 2^%d, not %.32q", name, bits, text)}
	}
	return n, nil
}
