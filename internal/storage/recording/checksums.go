package recording

// Checksums are written as changes to the previous checksums, which at first are all 0:
//
//	number   the entities in the world
//	for each component whose checksum has changed: its name as a text, and the
//	         checksum as 8 bytes, little-endian
//	an empty text

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// checksums holds a world's number of entities and a checksum of each component. Components are identified by name,
// since another build or game may number them differently. A component that no entity has is left out, even if it
// is declared.
type checksums struct {
	entities   uint64
	components map[string]uint64
}

func newChecksums() checksums { return checksums{components: map[string]uint64{}} }

func (c *checksums) set(name string, sum uint64) {
	if sum == 0 {
		delete(c.components, name)
	} else {
		c.components[name] = sum
	}
}

// update sets c to the world's present checksums, and appends the changes to dst.
func (c *checksums) update(dst []byte, w *ecs.World) []byte {
	c.entities = uint64(w.Len())
	dst = pack.AppendUint(dst, c.entities)
	for _, component := range w.Components() {
		if name, sum := component.Name(), w.Checksum(component); sum != c.components[name] {
			c.set(name, sum)
			dst = binary.LittleEndian.AppendUint64(pack.AppendText(dst, name), sum)
		}
	}
	return pack.AppendText(dst, "")
}

func (c *checksums) readChanges(r *pack.Reader) {
	c.entities = r.Uint()
	for name := r.Text(); name != ""; name = r.Text() {
		if sum := r.Take(8); sum != nil {
			c.set(name, binary.LittleEndian.Uint64(sum))
		}
	}
}

// Difference says where a replay has diverged from its recording.
type Difference struct {
	Tick    uint64   // the first tick after which the worlds differ
	AtStart bool     // no tick had been replayed
	Details []string // each component that differs, and then the number of entities
}

func (d *Difference) Error() string {
	when := fmt.Sprint("at tick ", d.Tick)
	if d.AtStart {
		when += ", where it starts"
	}
	return fmt.Sprintf("the replay differs from the recording %s: %s", when, strings.Join(d.Details, "; "))
}

// differences returns the Details of a Difference, or nil. A component that one run
// lacks comes first, since it moves its entities to other tables and so changes the other checksums.
func differences(recorded, replayed checksums) (details []string) {
	if !maps.Equal(recorded.components, replayed.components) {
		var changed []string
		both := maps.Clone(recorded.components)
		maps.Copy(both, replayed.components)
		for _, name := range slices.Sorted(maps.Keys(both)) {
			switch then, now := recorded.components[name], replayed.components[name]; {
			case now == 0:
				details = append(details, fmt.Sprintf("component %.64q is only in the recording", name))
			case then == 0:
				details = append(details, fmt.Sprintf("component %.64q is only in the replay", name))
			case then != now:
				changed = append(changed, fmt.Sprintf("component %.64q differs", name))
			}
		}
		details = append(details, changed...)
	}
	if recorded.entities != replayed.entities {
		details = append(details, fmt.Sprintf("the number of entities is %d, and was %d", replayed.entities, recorded.entities))
	}
	return details
}
