// Package serverconfig holds the settings of a server, with their defaults and their validation.
// Users know its types as tickwire.ServerConfig and tickwire.ClusterConfig. The packages server
// and rooms and the command line all read this one definition.
package serverconfig
