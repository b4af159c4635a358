// Package crashtest kills a real server under load, again and again, and checks what
// each restart finds. It has only tests. The long run is:
//
//	go test ./integration/crashtest -v -rounds 100
package crashtest
