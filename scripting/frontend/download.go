package frontend

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
)

// chunksInFlight fills a link without holding up the messages of running modules for long.
const chunksInFlight = 4

// A download is the one offered module that is on its way.
type download struct {
	modmsg.Offered
	entry *entry
	data  []byte
	asked int // the offset to ask for next
}

// fetch asks for more of the first module that is awaited.
func (r *Runner) fetch() {
	if d := r.download; d != nil && !d.wanted() {
		r.download = nil
	}
	for _, e := range r.entries {
		if r.download != nil || !e.awaited {
			continue
		}
		if o, found := r.offered(e); found {
			r.download = &download{Offered: o, entry: e}
		}
	}
	d := r.download
	for d != nil && d.asked < min(d.Size, len(d.data)+chunksInFlight*modmsg.MaxChunkBytes) {
		if r.send(modmsg.Fetch{Hash: d.Hash, Offset: d.asked}) != nil {
			return
		}
		d.asked += modmsg.MaxChunkBytes
	}
}

func (d *download) wanted() bool { return d.entry.awaited && d.entry.hash == d.Hash }

// takeChunk passes over the answers to requests that have been given up or repeated.
func (r *Runner) takeChunk(chunk modmsg.Chunk) {
	d := r.download
	if d == nil || !d.wanted() || chunk.Hash != d.Hash || chunk.Offset != len(d.data) {
		return
	}
	d.data = append(d.data, chunk.Bytes...)
	if len(d.data) < d.Size && len(chunk.Bytes) == modmsg.MaxChunkBytes {
		return
	}
	r.download, d.entry.awaited = nil, false
	m, err := d.unpack()
	if err == nil && d.entry.module == nil {
		_, err = m.CheckConfig(d.entry.config) // the player's own words, not those for an older version
		d.entry.config = r.overRecalled(m, d.entry.config)
	}
	if err != nil {
		r.refuse(d.entry, err.Error())
		return
	}
	_ = r.replace(d.entry, m) // the console and the status have its error
}

func (d *download) unpack() (*module.Module, error) {
	if len(d.data) != d.Size || fmt.Sprintf("%x", sha256.Sum256(d.data)) != d.Hash {
		return nil, errors.New("the download does not match the hash that the game offered")
	}
	m, err := module.Unpack(d.data)
	if err == nil && (m.Name != d.Name || m.IsReflex != d.Reflex) {
		err = fmt.Errorf("the download is not the module that the game offered, but %q", m.Name)
	}
	return m, err
}
