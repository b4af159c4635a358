// Package integration is the root of a module that holds the tests which need more than the
// product does: a browser, a NATS server, a Markdown parser. Programs that import Tickwire
// inherit none of this module's requirements.
//
// In a clone, go.work joins the two modules, so this command runs the tests of both:
//
//	go test -count=1 work
package integration
