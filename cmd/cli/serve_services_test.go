package cli

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestEachServiceGetsOnlyItsOwnToken(t *testing.T) {
	t.Setenv("TICKWIRE_SERVICE_GIFT_SHOP_TOKEN", "secret\n")
	all, err := parseServices([]string{"gift-shop=https://shop.test/a=b", "mail=http://mail.test"})
	testkit.NoError(t, err)
	testkit.DeepEqual(t, all, map[string]tickwire.ServiceConfig{
		"gift-shop": {URL: "https://shop.test/a=b", Token: "secret"}, "mail": {URL: "http://mail.test"},
	})
	for want, values := range map[string][]string{
		"given twice":        {"gift-shop=https://shop.test", "Gift_Shop=https://other.test"},
		"NAME=URL":           {"https://shop.test"},
		"must have the form": {"shop="},
	} {
		_, err := parseServices(values)
		testkit.ErrorContains(t, err, want)
	}
}
