// Package browsertest tests the pages in headless Chromium, against real servers.
//
// A test starts a server with [Serve] and opens windows with [Open]. Any uncaught exception or breach of the
// Content-Security-Policy fails the test. Without Chromium the tests skip. To look at the screenshots, name a
// folder in $TICKWIRE_SCREENSHOTS.
package browsertest
