// Package metrics shows a server's work to Prometheus. docs/operating.md lists the names.
package metrics
