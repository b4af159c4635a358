// Package database is a server's use of the accounts' database: it opens the database once a game needs it, tells the
// operator when it is down, and follows what other nodes and `tickwire data` change in it.
package database
