package frontend

import "github.com/tickwire/tickwire/internal/inside"

// plumbing has the methods with which a client drives its runner. They stand in runner.go.
type plumbing struct{ *Runner }

// Plumbing is for Tickwire's own packages.
func (r *Runner) Plumbing(inside.Proof) plumbing { return plumbing{r} }
