// Package outbox describes what passes between a room and the world around it: other rooms, the database and
// services.
//
// Whatever leaves a room is an [Entry] in the room's outbox, which is part of its saved state. A server delivers an
// entry only after a save that holds it is stored, and may deliver it again after a crash. The entry's [Key] makes
// such a repeat harmless. The queue itself is systems.Outbox.
package outbox
