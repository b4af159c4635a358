// Package textfile reads text files as people save them: in UTF-8 with or without a byte-order
// mark, or in UTF-16 with a mark, and with any line ending. No other package decodes text.
package textfile
