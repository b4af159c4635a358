package ecs

import "github.com/tickwire/tickwire/internal/inside"

// plumbing has the methods with which rooms and replicas save, redefine and inspect
// a world.
// Each stands in the file of its subject.
type plumbing struct{ *World }

// Plumbing is for Tickwire's own packages.
func (w *World) Plumbing(inside.Proof) plumbing { return w.plumbing() }

func (w *World) plumbing() plumbing { return plumbing{w} }
