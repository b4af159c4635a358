package payload

import "github.com/tickwire/tickwire/ecs"

// Notification is an event that a game sends to clients. The room, the protocol and the client
// share this type. Users know it as systems.Notification and client.Notification.
type Notification struct {
	Name   string
	Entity ecs.Entity // the entity that the event is about, or None
	Data   any        // a value of one of this package's types
}
