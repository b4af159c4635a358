// Package delta holds the bit-level codes of a batch's sections, each writer
// beside its reader, and what the encoder and the replica must agree on: how
// components split into channels, how values become integers, and the checksum.
// docs/protocol.md describes the format.
package delta
