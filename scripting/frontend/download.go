package frontend

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
)

// chunksInFlight is how many chunks may be requested ahead of those that have arrived. That many keep a
// connection busy, without delaying the messages of running modules for long.
const chunksInFlight = 4

// A download is an offered module that is being fetched. Only one module is fetched at a time.
type download struct {
	modmsg.Offered
	entry *entry
	data  []byte
	asked int // the offset to ask for next
}

// fetch requests further chunks of the first module that has yet to arrive.
func (d *Driver) fetch() {
	if dl := d.download; dl != nil && !dl.wanted() {
		d.download = nil
	}
	for _, e := range d.entries {
		if d.download != nil || !e.awaited {
			continue
		}
		if o, found := d.offered(e); found {
			d.download = &download{Offered: o, entry: e}
		}
	}
	dl := d.download
	for dl != nil && dl.asked < min(dl.Size, len(dl.data)+chunksInFlight*modmsg.MaxChunkBytes) {
		if d.send(modmsg.Fetch{Hash: dl.Hash, Offset: dl.asked}) != nil {
			return
		}
		dl.asked += modmsg.MaxChunkBytes
	}
}

// repeatRequests asks again for the chunks that are still missing, because the server
// ignores a request for a module that it does not offer at that moment.
func (d *Driver) repeatRequests() {
	if d.download != nil {
		d.download.asked = len(d.download.data)
	}
}

func (dl *download) wanted() bool { return dl.entry.awaited && dl.entry.hash == dl.Hash }

// takeChunk adds a chunk to the download, and starts the module once it is complete. It ignores
// the answers to requests that were canceled or repeated.
func (d *Driver) takeChunk(chunk modmsg.Chunk) {
	dl := d.download
	if dl == nil || !dl.wanted() || chunk.Hash != dl.Hash || chunk.Offset != len(dl.data) {
		return
	}
	dl.data = append(dl.data, chunk.Bytes...)
	if len(dl.data) < dl.Size && len(chunk.Bytes) == modmsg.MaxChunkBytes {
		return
	}
	d.download, dl.entry.awaited = nil, false
	m, err := dl.unpack()
	if err == nil && dl.entry.module == nil {
		// The player gave these settings for this version, so an invalid setting is an error.
		_, err = m.CheckConfig(dl.entry.config)
		dl.entry.config = d.withRecalled(m, dl.entry.config)
	}
	if err != nil {
		d.refuse(dl.entry, err.Error())
		return
	}
	_ = d.replace(dl.entry, m) // The error has been printed, and is in the module's status.
}

func (dl *download) unpack() (*module.Module, error) {
	if len(dl.data) != dl.Size || fmt.Sprintf("%x", sha256.Sum256(dl.data)) != dl.Hash {
		return nil, errors.New("the download does not match the hash that the game offered")
	}
	m, err := module.Unpack(dl.data)
	if err == nil && (m.Name != dl.Name || m.IsReflex != dl.Reflex) {
		err = fmt.Errorf("the download is not the module that the game offered, but %q", m.Name)
	}
	return m, err
}
