// Package typefiles writes a game's components and commands as type declarations: in TypeScript for
// pages, and in the annotations of the Lua language server for scripts.
package typefiles
