package mask

import (
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// Run returns a copy of a run, and of its Transcript, with their secrets masked.
func (m *Masker) Run(r usage.PricedRun) usage.PricedRun {
	m = m.in(r.Run)
	m.Learn(r.Prompt)
	run := m.copyRun(r.Run, m.input(r.Input))
	r.Run, r.Models, r.Transcript = &run, slices.Clone(r.Models), m.transcript(r.Transcript, &run)
	for i := range r.Models {
		m.strings(&r.Models[i].Model)
	}
	return r
}

// copyRun takes the copy of r's Input.
func (m *Masker) copyRun(r *dedup.Run, input *wire.Input) dedup.Run {
	run := *r
	m.strings(&run.Model, &run.Cwd, &run.Dir, &run.Prompt, &run.Error, &run.LastProse)
	run.Input, run.Background = input, m.list(r.Background)
	run.Usage.Block, run.Usage.Models = m.JSON(r.Usage.Block), slices.Clone(r.Usage.Models)
	for i := range run.Usage.Models {
		m.strings(&run.Usage.Models[i].Model)
	}
	run.Unsure, run.Changes = m.list(r.Unsure), slices.Clone(r.Changes)
	for i, f := range run.Changes {
		run.Changes[i] = f.Masked(m)
	}
	if r.Record != nil {
		record := *r.Record
		m.strings(&record.Prompt, &record.Cwd, &record.Model, &record.Repo, &record.Branch, &record.Stopped, &record.Unrecorded,
			&record.Top, &record.Subfolder, &record.EndBranch)
		record.Metadata, record.Ignored = m.changes(record.Metadata), m.changes(record.Ignored)
		record.Unwatched, run.Record = m.list(record.Unwatched), &record
	}
	return run
}

func (m *Masker) input(in *wire.Input) *wire.Input {
	input := *in
	m.strings(&input.Prompt, &input.Dir)
	return &input
}

// transcript takes the copy of t's Run, and returns nil for nil.
func (m *Masker) transcript(t *dedup.Transcript, run *dedup.Run) *dedup.Transcript {
	if t == nil {
		return nil
	}
	masked := &dedup.Transcript{Run: run, Kept: t.Kept, Answer: m.String(t.Answer)}
	for _, c := range t.EndedCalls {
		call := c.Masked(m)
		masked.EndedCalls = append(masked.EndedCalls, &call)
	}
	for _, step := range t.Steps {
		m.strings(&step.Message, &step.Thought, &step.Note)
		if step.Call != nil {
			call := step.Call.Masked(m)
			step.Call = &call
		}
		masked.Steps = append(masked.Steps, step)
	}
	return masked
}

// strings masks texts that are copies already.
func (m *Masker) strings(texts ...*string) {
	for _, text := range texts {
		*text = m.String(*text)
	}
}

func (m *Masker) list(texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		m.strings(&texts[i])
	}
	return texts
}

func (m *Masker) changes(files []wire.FileChange) []wire.FileChange {
	files = slices.Clone(files)
	for i, f := range files {
		files[i] = dedup.FileChange{FileChange: f}.Masked(m).FileChange
	}
	return files
}
