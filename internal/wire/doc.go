// Package wire is the format of the frames between a server and a client, as
// docs/protocol.md describes it. Each message has an Append method and a parse
// function beside it. The bit-packed content of a batch's sections is the job of
// netsync/internal/delta.
//
// Parsers trust nothing: they allocate only in proportion to the bytes that they
// were given, and return an error that wraps ErrMalformed.
package wire
