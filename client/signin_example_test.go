package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/signin"
)

func Example_signIn() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	accounts := map[string]string{"open-sesame": "account-7"}
	var config tickwire.ServerConfig
	config.SignIn = func(_ context.Context, attempt signin.Attempt) (identity string, err error) {
		identity, isKnown := accounts[attempt.Token] // an identity of "" would be a guest
		if !isKnown {
			return "", errors.New("no such account") // the client reads this
		}
		return identity, nil
	}
	url := serveExample(ctx, "mages", config)

	_, err := client.Join(ctx, quic.Dial, url, client.Config{Token: "a guess"})
	if refusal, ok := errors.AsType[*client.ServerError](err); ok {
		fmt.Println(refusal.Reason)
	}
	player, err := client.Join(ctx, quic.Dial, url, client.Config{Token: "open-sesame"})
	if err != nil {
		log.Fatal(err)
	}
	defer player.Close()
	// Output: no such account
}
