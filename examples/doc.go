// Package examples embeds the game that the server runs when it is given none.
package examples
