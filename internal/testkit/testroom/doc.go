// Package testroom gives tests a real room that they step by hand, alone or beside a
// replicator and the replicas of its clients.
package testroom
