// Package track names the tracker of package ecs, for the packages that keep one.
package track

import "github.com/tickwire/tickwire/ecs"

// Tracker lists the changes of one component, with copies of the values, so that
// whoever reads the list may edit the world. A world's plumbing makes one.
type Tracker interface {
	Changes() []ecs.Change
	FollowSchema()
}
