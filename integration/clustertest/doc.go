// Package clustertest kills, freezes and restarts the nodes of a real cluster: three NATS
// servers and three Tickwire servers, each a process on loopback. It has only tests.
//
// By default it shortens the lease where it has to wait for one to end, and holds nothing
// to a time. This uses the default lease, logs the times, and holds them to their targets:
//
//	go test ./integration/clustertest -v -measure
//
// It has NATS change its leader during saves only three times. This is the full test:
//
//	go test ./integration/clustertest -v -run ChangesOfLeader -elections 50
//
// With -nats-server FILE, the tests run another build of NATS, such as the oldest that a node accepts.
package clustertest
