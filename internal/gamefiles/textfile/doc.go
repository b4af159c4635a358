// Package textfile reads text files as people save them: with or without a
// byte-order mark, in UTF-8 or UTF-16, with any line ending.
package textfile
