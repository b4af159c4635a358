// Package clustertest kills, freezes and restarts the nodes of a real cluster: three NATS
// servers and three Tickwire servers, each a process on loopback. It has only tests.
//
// By default it shortens the lease where it has to wait for one to end, and holds nothing
// to a time. This uses the default lease, logs the times, and holds them to their targets:
//
//	go test ./internal/clustertest -v -measure
package clustertest
