// Package modstorage reads and writes the file in which a module's Storage table is saved between runs.
//
//	file   = "tickwire storage " version "\n" table crc
//	table  = { value value } "}"      keys and their values, in the order of pairs
//	value  = "t" | "f" | "n" float64 | "s" uvarint bytes | "{" table
//
// The version is decimal. Numbers are little-endian, and crc is the CRC-32 (IEEE) of all the bytes before it.
package modstorage
