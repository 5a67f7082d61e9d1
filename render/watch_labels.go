package render

import (
	"strings"

	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/runpath"
)

// This file tells runs apart while several are open, as in a log that parallel runs share.

// maxCompared is the most open runs that are compared to find unique labels. If more runs are open, they
// are labelled by session ID.
const maxCompared = 100

// tag returns the label to put before a run's line, or "" if none is needed. A label is needed while
// several runs are open. A run that was once labelled by its branch or folder keeps that label.
func (v *watcher) tag(run *dedup.Run) string {
	switch watched := v.runs[run]; {
	case len(v.runs) > 1:
		return v.paint(display.Dim, v.labelOf(run))
	case watched != nil && watched.label != "":
		return v.paint(display.Dim, watched.label)
	}
	return ""
}

// labelOf returns a label that tells a run from the other open runs. The label is the run's branch if
// that is unique, or else the name of its folder if that is unique, or else the start of its session ID.
func (v *watcher) labelOf(run *dedup.Run) string {
	for _, nameOf := range []func(*dedup.Run) string{branchOf, folderOf} {
		if name := nameOf(run); name != "" && !v.isShared(name, run, nameOf) {
			label := "[" + display.ClipStart(display.OneLine(name), 24) + "] "
			if watched := v.runs[run]; watched != nil {
				watched.label = label
			}
			return label
		}
	}
	id, _, _ := strings.Cut(display.Clip(display.OneLine(run.SessionID), 9), "…")
	return "[" + id + "] "
}

func (v *watcher) isShared(name string, run *dedup.Run, nameOf func(*dedup.Run) string) bool {
	for other := range v.runs {
		if len(v.runs) > maxCompared || other != run && nameOf(other) == name {
			return true
		}
	}
	return false
}

func branchOf(run *dedup.Run) string {
	if run.Record == nil {
		return ""
	}
	return run.Record.Branch
}

func folderOf(run *dedup.Run) string { return runpath.Base(run.Cwd) }
