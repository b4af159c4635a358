package netsync

import "context"

// Open is about to be removed: call r.Lobby.Open.
func (r *Replicator) Open(request Request) *Link { return r.Lobby.Open(request) }

// Await is about to be removed: call r.Lobby.Await.
func (r *Replicator) Await(ctx context.Context, link *Link) error { return r.Lobby.Await(ctx, link) }

// SetPaused is about to be removed: call r.Lobby.SetPaused.
func (r *Replicator) SetPaused(paused bool) { r.Lobby.SetPaused(paused) }

// KeepAlive is about to be removed: call r.Sessions.KeepAlive.
func (r *Replicator) KeepAlive() { r.Sessions.KeepAlive() }

// SetNodes is about to be removed: call r.Nodes.Set.
func (r *Replicator) SetNodes(addresses []string) { r.Nodes.Set(addresses) }
