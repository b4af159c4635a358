package backend

import (
	"slices"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
)

const (
	// chunkBytesPerTick limits the bytes of modules that one tick sends to all downloading clients together.
	chunkBytesPerTick = 16 * modmsg.MaxChunkBytes
	// maxFetches lets a client ask for several chunks of every module at once.
	maxFetches = 4 * modmsg.MaxModules
)

// A catalog holds the game's own modules, in the form in which clients download them.
type catalog struct {
	offer  modmsg.Offer
	packed map[string][]byte               // by hash
	listed map[sourceHash][]*module.Module // by the hash of their server.lua
}

// SetModules replaces the game's modules, and offers the new modules to every client if they differ from the
// old. Call it between two ticks. Running instances keep running. Packing a module is slow the first time, so if
// the room is ticking, call each module's Hash method beforehand.
func (sv *Supervisor) SetModules(modules []*module.Module) {
	next := catalog{
		offer:  modmsg.Offer{Game: sv.config.Game, Plane: sv.config.Plane, Uploads: string(sv.config.Uploads)},
		packed: map[string][]byte{}, listed: map[sourceHash][]*module.Module{},
	}
	for _, m := range modules {
		next.offer.Modules = append(next.offer.Modules, modmsg.Offered{Name: m.Name, Hash: m.Hash(), Size: len(m.Pack()), Reflex: m.IsReflex})
		next.packed[m.Hash()] = m.Pack()
		if m.IsReflex {
			_, hash := normalize(m.Server)
			next.listed[hash] = append(next.listed[hash], m)
		}
	}
	if !slices.Equal(next.offer.Modules, sv.catalog.offer.Modules) {
		for _, s := range sv.seats {
			s.send(next.offer)
		}
	}
	sv.catalog = next
}

func (s *seat) fetch(m modmsg.Fetch) {
	if len(s.fetches) == maxFetches {
		s.print("[server] a request for a part of a module was dropped: too many are waiting")
		return
	}
	if s.fetches = append(s.fetches, m); len(s.fetches) == 1 {
		s.supervisor.downloading = append(s.supervisor.downloading, s)
	}
}

// serveChunks sends one chunk to each waiting client in turn, until the tick's limit on bytes is
// reached.
func (sv *Supervisor) serveChunks() {
	served, bytes := 0, 0
	for waiting := len(sv.downloading); served < waiting && bytes < chunkBytesPerTick; served++ {
		s := sv.downloading[served]
		if !s.blocked {
			bytes += s.serveChunk()
		}
		if len(s.fetches) > 0 {
			sv.downloading = append(sv.downloading, s)
		}
	}
	sv.downloading = slices.Delete(sv.downloading, 0, served)
}

// serveChunk ignores a request for a module that is not on offer: a reload has replaced the
// module, and the client will get the new offer.
func (s *seat) serveChunk() (bytes int) {
	m := s.fetches[0]
	s.fetches = s.fetches[1:]
	packed := s.supervisor.catalog.packed[m.Hash]
	if m.Offset >= len(packed) {
		return 0
	}
	chunk := packed[m.Offset:min(m.Offset+modmsg.MaxChunkBytes, len(packed))]
	s.send(modmsg.Chunk{Hash: m.Hash, Offset: m.Offset, Bytes: chunk})
	return len(chunk)
}
