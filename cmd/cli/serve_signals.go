package cli

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/tickwire/tickwire"
)

// catchHangups keeps a server alive when its terminal closes (SIGHUP) or the reader of its log
// ends (SIGPIPE). Either would end the program without a last save. The channel gets each
// SIGHUP, and release closes it. Windows sends neither signal.
func catchHangups() (_ <-chan os.Signal, release func()) {
	hangups, brokenPipes := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	signal.Notify(brokenPipes, syscall.SIGPIPE) // Nothing reads this channel: the write to the log just fails.
	return hangups, func() {
		signal.Stop(brokenPipes)
		signal.Stop(hangups)
		close(hangups)
	}
}

// rereadKeys reads the certificate and the sign-in key again at each hangup.
func (f *serveFlags) rereadKeys(hangups <-chan os.Signal, server *tickwire.Server, logger *slog.Logger) {
	for range hangups {
		logger.Info("SIGHUP: the server reads its certificate and key files again, and goes on")
		if err := server.ReloadCertificate(); err != nil {
			logger.Error("the new certificate cannot be used, so the old one stays in force", "cause", err.Error())
		}
		if f.jwt.keyFile == "" {
			continue
		}
		if err := f.jwt.readKeyFile(); err != nil {
			logger.Error("the new sign-in key cannot be used, so the old one stays in force", "cause", err.Error())
		}
	}
}
