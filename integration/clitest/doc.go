// Package clitest runs the command line's scripts, which are in testdata/script. It has only tests.
package clitest
