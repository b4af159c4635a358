package systems

import "github.com/tickwire/tickwire/internal/inside"

// plumbing has the methods with which the server replicates, saves, records, reloads and
// inspects a room.
// Each stands in the file of its subject.
type plumbing struct{ *Room }

// Plumbing is for Tickwire's own packages.
func (r *Room) Plumbing(inside.Proof) plumbing { return r.plumbing() }

func (r *Room) plumbing() plumbing { return plumbing{r} }
