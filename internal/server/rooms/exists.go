package rooms

import "context"

// Exists reports whether a room runs on this server or has a save.
func (s *Set) Exists(ctx context.Context, name string) bool { return s.isRunningOrSaved(ctx, name) }
