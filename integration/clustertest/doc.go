// Package clustertest kills, freezes and restarts the nodes of a real cluster: three NATS
// servers and three Tickwire servers, each a process on loopback. It has only tests.
//
// By default the tests shorten the lease where they have to wait for it to expire, and check no timings. This
// command uses the default lease, logs the timings, and checks them against their targets:
//
//	go test ./integration/clustertest -v -measure
//
// By default NATS is made to change its leader during saves only three times. This command runs the full test:
//
//	go test ./integration/clustertest -v -run ChangesOfLeader -elections 50
//
// By default gold is carried through only three failures of a node or of PostgreSQL. The full test is:
//
//	go test ./integration/clustertest -v -run Gold -rounds 100 -timeout 30m
//
// With -nats-server FILE, the tests run another build of NATS, such as the oldest that a node accepts.
package clustertest
