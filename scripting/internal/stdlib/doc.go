// Package stdlib is Lua 5.4's standard libraries, charged by their work.
package stdlib
