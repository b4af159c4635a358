// Package delta holds the bit-level codes of a batch's sections, each writer
// beside its reader, and what the encoder and the replica must agree on: how
// components split into channels, how values become integers, and the checksum.
// docs/protocol.md describes the format.
//
// A [Channel] is the fields of one component that have one audience. Within a channel, a
// number travels in a lane, which holds one 32-bit [Cell] for each entity. A change is sent as
// a step: the difference from the last value, or from the last step if that is smaller. A
// string, a list or a reference is a [Series], and its changes are sent as an [Edit].
package delta
