package rooms

import "context"

// Exists reports whether a room runs on this server or has a save. A room that has failed to start does not run.
func (s *Set) Exists(ctx context.Context, name string) bool {
	return s.isRunning(name) || s.store != nil && s.store.Has(ctx, name)
}
