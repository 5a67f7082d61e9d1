package gate

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/cstream/cstream/cmd/internal/loop"
	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/usage"
)

// hasBudget reports whether any gate limits the sum of all the runs.
func (r *Rules) hasBudget() bool { return r.MaxTokens.Known || r.MaxCost != nil }

// A budget applies --max-tokens and --max-cost. It has its own ledger, so that it counts each run
// once even if the view shows duplicates.
type budget struct {
	*Gates
	ledger usage.Ledger
	spent  usage.Sums // the usage of the runs that have ended

	open       map[*dedup.Run]bool // the runs that have not ended; true once a run's model has been checked
	hasStopped bool
}

func (g *Gates) budgetHandler() loop.Handler {
	if !g.hasBudget() {
		return loop.Handler{}
	}
	b := &budget{Gates: g, ledger: usage.Ledger{Prices: g.Prices}, open: map[*dedup.Run]bool{}}
	return loop.Handler{Event: b.follow, End: b.end, Run: func(r usage.PricedRun) error {
		b.add(b.ledger.Add(r.Run, nil))
		return nil
	}}
}

func (b *budget) add(runs []usage.PricedRun) {
	for _, r := range runs {
		if !r.Usage.SpentNothing || r.Usage.Incomplete {
			b.spent.Add(r)
		}
	}
}

// follow stops the child as soon as the budget is known to be exceeded. With --max-cost, it also stops
// the child if the run's cost can never be known, because its model has no price.
func (b *budget) follow(ev *dedup.Event) error {
	run, why := ev.Run, ""
	switch {
	case b.Stop == nil || run == nil || b.hasStopped:
	case ev.Kind == dedup.RunEnded:
		delete(b.open, run)
	case ev.Kind == dedup.Spent:
		b.open[run] = true
		if over := b.overruns(b.soFar()); over != nil {
			why = over[0]
		}
	case !b.open[run] && run.Model != "" && run.Status == "":
		b.open[run] = true
		if b.MaxCost != nil && !run.Agent.ReportsCost && !b.Prices.CanPrice(run, run.Model) {
			why = b.costFlag() + "the cost would be unknown" + b.wantOfPrice(run.Model)
		}
	}
	if why != "" {
		b.hasStopped = true
		b.stop(ev, why)
	}
	return nil
}

// soFar returns a lower bound on what all the runs have spent, including the runs that are still open.
func (b *budget) soFar() *usage.Sums {
	sums := &usage.Sums{Total: new(big.Int), Cost: b.spent.Cost, IsEstimate: b.spent.IsEstimate}
	if b.spent.Total != nil {
		sums.Total.Set(b.spent.Total)
	}
	for run := range b.open {
		pending := *run
		pending.Usage = dedup.Usage{Models: run.Usage.Pending}
		for _, r := range []usage.PricedRun{b.Prices.Price(run), b.Prices.Price(&pending)} {
			for _, m := range r.Models {
				sums.AddTokens(r, m.Tokens, m.Cost)
			}
		}
	}
	sums.IsLowerBound = true
	return sums
}

// overruns returns a message for each limit that the sums exceed.
func (b *budget) overruns(s *usage.Sums) (messages []string) {
	if b.MaxTokens.Known && s.Total != nil && s.Total.Cmp(big.NewInt(b.MaxTokens.Value)) > 0 {
		messages = append(messages, b.tokensUsed(s))
	}
	if b.MaxCost != nil && s.Cost != nil && s.Cost.Cmp(b.MaxCost) > 0 {
		messages = append(messages, b.costIs(s))
	}
	return messages
}

// end compares the final sums with the limits. If a run's usage is known only in part, the known part is
// used. If a run's tokens or cost are needed but wholly unknown, the gate trips.
func (b *budget) end() error {
	if b.hasStopped {
		return nil
	}
	b.add(b.ledger.Flush())
	s, messages := &b.spent, b.overruns(&b.spent)
	switch unknown := display.Count(s.RunsWithoutUsage, "run"); {
	case messages != nil:
	case s.RunsWithoutUsage > 0 && b.MaxTokens.Known:
		messages = []string{b.tokensFlag() + "the tokens of " + unknown + " are unknown"}
	case s.RunsWithoutUsage > 0:
		messages = []string{b.costFlag() + "the cost of " + unknown + " is unknown"}
	case s.RunsWithoutPrice > 0 && b.MaxCost != nil:
		messages = []string{b.costFlag() + "the cost of " + display.Count(s.RunsWithoutPrice, "run") + " is unknown" + b.wantOfPrice(s.Unpriced...)}
	case s.IsLowerBound:
		figure := b.tokensUsed
		if b.MaxCost != nil {
			figure = b.costIs
		}
		b.Judge.Stderr.Say(figure(s) + ", since the usage of " + display.Count(s.RunsWithPartialUsage, "run") + " is known only in part")
	}
	for _, message := range messages {
		b.fail(message)
	}
	return nil
}

func (b *budget) tokensFlag() string { return fmt.Sprint("--max-tokens ", b.MaxTokens.Value, ": ") }

func (b *budget) costFlag() string {
	return "--max-cost " + strings.TrimPrefix((&wire.Dollars{Rat: *b.MaxCost}).String(), "$") + ": "
}

func (b *budget) tokensUsed(s *usage.Sums) string {
	return b.tokensFlag() + display.Doubts(false, s.IsLowerBound, "at least ") + display.Sum(s.Total) + " tokens were used"
}

func (b *budget) costIs(s *usage.Sums) string {
	return b.costFlag() + "the cost is " + display.Doubts(s.IsEstimate, s.IsLowerBound, "at least ") + display.Dollars(s.Cost.Exact())
}

func (b *budget) wantOfPrice(keys ...string) string {
	var quoted []string
	for _, key := range keys {
		quoted = append(quoted, strconv.Quote(b.Judge.Stderr.Quote(key)))
	}
	return " because a model has no price; add " + strings.Join(quoted, " and ") + " to a --prices file"
}
