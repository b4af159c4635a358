// Package pack has the smallest parts of the binary formats, those of frames, saves
// and recordings alike:
//
//	number   an unsigned varint
//	bool     a byte, 0 or 1
//	float    8 bytes, little-endian
//	text     its length as a number, and the bytes
//	texts    their count as a number, and each text
package pack
