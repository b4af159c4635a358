// Package testdb runs a real PostgreSQL server for a test.
package testdb
