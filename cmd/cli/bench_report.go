package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/benchmarks"
)

func printWorkloads(w io.Writer, workloads []benchmarks.Workload, asJSON bool) error {
	if asJSON {
		var rows []map[string]string
		for _, workload := range workloads {
			rows = append(rows, map[string]string{"workload": workload.Name, "group": workload.Group, "description": workload.Description})
		}
		return printJSON(w, rows)
	}
	table := newTable(w)
	fmt.Fprintln(table, "workload\tgroup\tdescription")
	for _, workload := range workloads {
		fmt.Fprintf(table, "%s\t%s\t%s\n", workload.Name, workload.Group, workload.Description)
	}
	return table.Flush()
}

func printResults(w io.Writer, results []benchmarks.Result) error {
	table := newTable(w)
	fmt.Fprintln(table, "name\tentities\tticks/s\tp50\tp99\tu/entity\tbytes/tick\tbytes/entity")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%d\t%.0f\t%v\t%v\t%.2f\t%s\t%s\n", printable(r.Workload), r.Entities, r.TicksPerSecond,
			rounded(r.P50), rounded(r.P99), r.UPerEntity, orDash(r.BytesPerTick, 0), orDash(r.BytesPerEntity, 2))
	}
	for _, r := range results {
		if len(r.Systems) > 0 {
			fmt.Fprintf(table, "\nsystem of %s\tmean time a tick\n", printable(r.Workload))
		}
		for _, system := range r.Systems {
			fmt.Fprintf(table, "%s\t%s\n", printable(system.Name), strings.TrimSpace(fmt.Sprintf("%-8v %s", rounded(system.PerTick), printable(system.How))))
		}
	}
	for _, r := range results {
		if r.Commands > 0 {
			fmt.Fprintf(table, "\nthe players sent %s, of which %d were refused\n", counted(r.Commands, "command"), r.Refused)
		}
		if r.Speedup != 0 {
			fmt.Fprintf(table, "\n%s runs %.2f times as fast on %d threads as on one\n", r.Workload, r.Speedup, r.Threads)
		}
		if r.Peer != nil {
			fmt.Fprintf(table, "\n%s takes %.1f ns an entity, and %s %.1f: Tickwire %s\n",
				r.Workload, r.NsPerEntity, r.Peer.Name, r.Peer.NsPerEntity, compared(r.NsPerEntity, r.Peer.NsPerEntity))
		}
	}
	return table.Flush()
}

func compared(ours, theirs float64) string {
	if ours <= theirs {
		return fmt.Sprintf("is %.1f times as fast", theirs/ours)
	}
	return fmt.Sprintf("takes %.1f times as long", ours/theirs)
}

// rounded rounds a duration to three significant digits.
func rounded(d time.Duration) time.Duration {
	step := time.Duration(1)
	for d/step >= 1000 {
		step *= 10
	}
	return d.Round(step)
}

func orDash(n float64, decimals int) string {
	if n == 0 {
		return "-"
	}
	return strconv.FormatFloat(n, 'f', decimals, 64)
}
