// Package pack reads and writes the primitive values that network frames, saves and recordings
// are made of:
//
//	number   an unsigned varint
//	bool     a byte, 0 or 1
//	float    8 bytes, little-endian
//	text     its length as a number, and the bytes
//	texts    their count as a number, and each text
package pack
