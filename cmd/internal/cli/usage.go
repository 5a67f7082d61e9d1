package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // TZ has to work in a bare container and on Windows

	"github.com/spf13/cobra"

	"github.com/cstream/cstream/render"
	"github.com/cstream/cstream/usage"
)

type usageView struct {
	*flags
	by, format choice
	total      bool
	pricesFile string

	prices usage.Prices
	zone   *time.Location
}

func usageCommand(f *flags) *cobra.Command {
	u := &usageView{flags: f, by: choice{isList: true}}
	cmd := &cobra.Command{
		Use:   "usage [INPUT]",
		Short: "Add up tokens, time and cost",
		Long: `Show what each run used, or add runs up in groups. A run counts once however
many copies of its log there are, and what is unknown never counts as 0.
` + inputHelp,
		Example: `  cstream usage --json run.ndjson
  cstream usage --by day,model --prices prices.json --fail-on none logs/
  cstream usage --format markdown run.ndjson >> "$GITHUB_STEP_SUMMARY"`,
		RunE: runner(f, u.choose),
	}
	set := cmd.Flags()
	u.by.register(cmd, set, "by", "group runs by a `LIST` of", "day", "month", "model", "session", "source")
	u.format.register(cmd, set, "format", "print as `FORMAT`, one of", "table", "markdown", "csv", "json")
	set.BoolVar(&u.total, "total", false, "add up all the runs")
	set.StringVar(&u.pricesFile, "prices", "", "read dollars per million tokens from this JSON `FILE` (default $CSTREAM_PRICES)")
	complete(cmd, "prices", cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt))
	return cmd
}

func (u *usageView) choose() (view, error) {
	u.json = u.json || u.format.has("json")
	switch {
	case u.wantsValues() && u.format.chosen != nil && !u.format.has("json"):
		return nil, fmt.Errorf("--format %s does not go with --json or -q", &u.format)
	case u.total && u.by.chosen != nil:
		return nil, errors.New("--total does not go with --by; a table of groups ends with the total")
	}
	if u.pricesFile = cmp.Or(u.pricesFile, os.Getenv("CSTREAM_PRICES")); u.pricesFile != "" {
		if err := u.readPrices(); err != nil {
			return nil, fmt.Errorf("prices file %s: %w", u.pricesFile, withoutPath(err))
		}
	}
	// Package time would take a zone that it does not know for UTC, in silence.
	u.zone = time.Local
	if name := strings.TrimPrefix(os.Getenv("TZ"), ":"); name != "" && !filepath.IsAbs(name) {
		if zone, err := time.LoadLocation(name); err == nil {
			u.zone = zone
		} else if u.by.has("day") || u.by.has("month") {
			return nil, fmt.Errorf("TZ=%s names no known time zone; use a name such as UTC or Asia/Tokyo", name)
		}
	}
	return u.write, nil
}

func (u *usageView) readPrices() error {
	file, err := os.Open(u.pricesFile)
	if err != nil {
		return err
	}
	u.prices, err = usage.ReadPrices(file)
	return cmp.Or(err, file.Close())
}

func (u *usageView) write(s *session) error {
	showProgress(s)
	s.look.Zone = u.zone
	ledger := usage.Ledger{Prices: u.prices, Malformed: s.report.malformedUsage}
	defer func() { s.report.skipped(ledger.Skipped) }()
	records, priced := ledger.Records(s.events), u.pricesFile != ""

	if !u.total && u.by.chosen == nil {
		switch {
		case u.wantsValues():
			return s.printValues(render.RunRecords(records))
		case u.format.has("csv"):
			return render.RunsCSV(s.out, records)
		}
		return u.writeTable(s, render.RunTable(records, priced, s.look))
	}

	var keys []usage.Key
	for _, key := range u.by.chosen {
		keys = append(keys, usage.Key(key))
	}
	report := usage.GroupBy(records, keys, u.zone)
	switch {
	case u.wantsValues():
		return s.printValues(render.GroupRecords(report))
	case u.format.has("csv"):
		return render.GroupsCSV(s.out, report)
	}
	return u.writeTable(s, render.GroupTable(report, priced))
}

func (u *usageView) writeTable(s *session, table *render.Table) error {
	if u.format.has("markdown") {
		return table.WriteMarkdown(s.out)
	}
	return table.WriteText(defusedInActions(s.out), s.look)
}
