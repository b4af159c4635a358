// Package wire is the format of the frames between a server and a client, as docs/protocol.md
// describes it. Each kind of frame is a type with an Append method, and has a parse function beside
// it. Package netsync/internal/delta packs the bits inside a batch's sections.
//
// Parsers trust nothing: they allocate only in proportion to the bytes that they
// were given, and return an error that wraps ErrMalformed.
package wire
