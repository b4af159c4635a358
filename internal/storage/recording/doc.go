// Package recording keeps a room's start and its inputs in a file, and runs the room
// again from them. Checksums of every tick show whether both runs are the same.
//
// A file is the magic "TWREPLAY", the format's version as one byte, and chunks:
//
//	the start   the header, then the checksums of the world before its first tick
//	ticks       any number of chunks, each with whole ticks: the inputs as a text,
//	            then the checksums that the tick changed
//	the end     an empty chunk; a file without one was cut short
//
// Numbers and texts are those of package pack.
package recording
