package cli

import (
	"fmt"
	"iter"
	"time"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/escape"
	"github.com/cstream/cstream/render"
)

// showProgress shows how far a read has come, once it has taken a second.
func (p *pipeline) showProgress(in *input) {
	stderr := p.out.screen.Stderr
	stderr.ShowStatus(p.out.colored(stderr), func(elapsed time.Duration) string {
		if elapsed < time.Second {
			return ""
		}
		return in.progress()
	})
}

func (p *pipeline) hasStatusLine() bool {
	return p.view.showsActivity && p.out.screen.Stdout.Smart && p.out.runners == escape.Runners{}
}

// showActivity passes events on, and keeps a status line of what the agent is doing.
func (p *pipeline) showActivity(events iter.Seq[*dedup.Event], in *input) iter.Seq[*dedup.Event] {
	stdout := p.out.screen.Stdout
	var activity render.Activity
	stdout.ShowStatus(p.out.look.Color, func(elapsed time.Duration) string {
		doing := activity.String()
		// Any other command may be asking for a password, so its start gets no line.
		if doing == "" && in.isAgent() && in.bytesRead.Load() == 0 {
			doing = "starting"
		}
		if doing == "" {
			return ""
		}
		return fmt.Sprintf("%d:%02d  %s", int(elapsed.Minutes()), int(elapsed.Seconds())%60, doing)
	})
	return activity.Follow(events)
}
