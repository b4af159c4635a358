// Package serverconfig holds the settings of a server, with their defaults and their validation.
// Users know [Config] as tickwire.ServerConfig. The packages server and rooms and the command line
// all read this one definition.
package serverconfig
