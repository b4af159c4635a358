package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

func (a *app) showAccount(_ context.Context, _ *accounts.DB, r accounts.Record) error {
	table := newTable(a.stdout)
	line := func(label, value string) { fmt.Fprintf(table, "%s\t%s\n", label, printable(value)) }
	line("account", r.ID)
	line("name", r.Name)
	line("identity", cmp.Or(r.Identity, "none (a guest)"))
	line("created", r.Created.Format(time.RFC3339))
	line("seen", r.Seen.Format(time.RFC3339))
	if r.Room != "" {
		line("in room", r.Room)
	}
	if r.Ban != nil {
		line("banned", describeBan(*r.Ban))
	}
	for _, board := range slices.Sorted(maps.Keys(r.Scores)) {
		line("score", board+" "+strconv.FormatFloat(r.Scores[board], 'f', -1, 64))
	}
	var components map[string]json.RawMessage
	profile, err := ecs.ProfileJSON(r.Profile)
	if err == nil {
		err = json.Unmarshal(profile, &components)
	}
	if err != nil {
		line("profile", "cannot be read: "+err.Error())
	}
	for _, name := range slices.Sorted(maps.Keys(components)) {
		line("profile", name+" "+string(components[name]))
	}
	return table.Flush()
}

func (a *app) exportAccount(_ context.Context, _ *accounts.DB, r accounts.Record) (err error) {
	type profileCopy struct {
		Kept    time.Time       `json:"kept"`
		Profile json.RawMessage `json:"profile"`
	}
	export := struct {
		accounts.Record
		Profile json.RawMessage `json:"profile"`
		Copies  []profileCopy   `json:"profileCopies,omitempty"`
	}{Record: r}
	if export.Profile, err = ecs.ProfileJSON(r.Profile); err != nil {
		return fmt.Errorf("the profile of account %s: %w", r.ID, err)
	}
	for _, kept := range r.Copies {
		profile, err := ecs.ProfileJSON(kept.Profile)
		if err != nil {
			return fmt.Errorf("a copy of the profile of account %s: %w", r.ID, err)
		}
		export.Copies = append(export.Copies, profileCopy{kept.Kept, profile})
	}
	return printJSON(a.stdout, export)
}

func (a *app) deleteAccount(ctx context.Context, db *accounts.DB, r accounts.Record) error {
	if err := db.Delete(ctx, r.Account); err != nil {
		return err
	}
	return a.reportAccount(r, "is deleted")
}

func (a *app) banCommand(where *dataFlags) *cobra.Command {
	var reason string
	var length time.Duration
	command := a.accountCommand("ban", "Keep an account out of every room", where, accounts.Open,
		func(ctx context.Context, db *accounts.DB, r accounts.Record) error {
			ban := accounts.Ban{Account: r.ID, Reason: reason}
			if length > 0 {
				ban.Until = time.Now().Add(length).UTC()
			}
			if err := db.Ban(ctx, ban); err != nil {
				return err
			}
			return a.reportAccount(r, "is banned "+describeBan(ban))
		})
	command.PreRunE = func(c *cobra.Command, _ []string) error {
		if c.Flags().Changed("for") && length <= 0 {
			return usagef("--for must be more than 0, not %v; leave it out to ban for good", length)
		}
		return nil
	}
	command.Flags().StringVar(&reason, "reason", "", "the `TEXT` that the player is told")
	command.Flags().DurationVar(&length, "for", 0, "end the ban after this `TIME`, such as 72h (default: never)")
	return command
}

func (a *app) unbanAccount(ctx context.Context, db *accounts.DB, r accounts.Record) error {
	if r.Ban == nil {
		return a.reportAccount(r, "is not banned")
	}
	if err := db.Unban(ctx, r.ID); err != nil {
		return err
	}
	return a.reportAccount(r, "is no longer banned")
}

func (a *app) reportAccount(r accounts.Record, state string) error {
	_, err := fmt.Fprintf(a.stdout, "account %s (%q) %s\n", r.ID, r.Name, printable(state))
	return err
}

func describeBan(ban accounts.Ban) string {
	text := "for good"
	if !ban.Until.IsZero() {
		text = "until " + ban.Until.Format(time.RFC3339)
	}
	if ban.Reason != "" {
		text += ": " + ban.Reason
	}
	return text
}
