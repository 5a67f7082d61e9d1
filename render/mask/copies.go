package mask

import (
	"slices"

	"github.com/cstream/cstream/decode/wire"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

// Run returns a copy of a run, and of its Transcript, with their secrets masked. It does not change r.
func (m *Masker) Run(r usage.PricedRun) usage.PricedRun {
	m = m.forRun(r.Run)
	m.Learn(r.Prompt)
	run := m.copyRun(r.Run, m.copyInput(r.Input))
	r.Run, r.Models, r.Transcript = &run, slices.Clone(r.Models), m.copyTranscript(r.Transcript, &run)
	for i := range r.Models {
		m.maskInPlace(&r.Models[i].Model)
	}
	return r
}

// copyRun returns a masked copy of r. input is the masked copy of r.Input.
func (m *Masker) copyRun(r *dedup.Run, input *wire.Input) dedup.Run {
	run := *r
	m.maskInPlace(&run.Model, &run.Cwd, &run.Dir, &run.Prompt, &run.Error, &run.LastProse)
	run.Input, run.Background = input, m.copyStrings(r.Background)
	run.Usage.Block, run.Usage.Models = m.JSON(r.Usage.Block), slices.Clone(r.Usage.Models)
	run.Usage.Pending = nil
	for i := range run.Usage.Models {
		m.maskInPlace(&run.Usage.Models[i].Model)
	}
	run.Unsure, run.Changes = m.copyStrings(r.Unsure), slices.Clone(r.Changes)
	for i, f := range run.Changes {
		run.Changes[i] = f.Masked(m)
	}
	if r.Record != nil {
		record := *r.Record
		m.maskInPlace(&record.Prompt, &record.Cwd, &record.Model, &record.Repo, &record.Branch, &record.Stopped, &record.Unrecorded,
			&record.Top, &record.Subfolder, &record.EndBranch)
		record.Verdict, record.Usage = m.copyVerdict(record.Verdict), nil
		record.Metadata, record.Ignored = m.copyChanges(record.Metadata), m.copyChanges(record.Ignored)
		record.Unwatched, run.Record = m.copyStrings(record.Unwatched), &record
	}
	return run
}

func (m *Masker) copyVerdict(v *wire.Verdict) *wire.Verdict {
	if v == nil {
		return nil
	}
	checks := slices.Clone(v.Checks)
	for i := range checks {
		c := &checks[i]
		m.Learn(c.Command)
		m.Learn(c.Output)
		m.maskInPlace(&c.Command, &c.Failure, &c.Output)
	}
	return &wire.Verdict{Problems: m.copyStrings(v.Problems), Checks: checks}
}

func (m *Masker) copyInput(in *wire.Input) *wire.Input {
	input := *in
	m.maskInPlace(&input.Prompt, &input.Dir, &input.RealDir)
	return &input
}

// copyTranscript returns a masked copy of t, or nil if t is nil. run is the masked copy of t.Run.
func (m *Masker) copyTranscript(t *dedup.Transcript, run *dedup.Run) *dedup.Transcript {
	if t == nil {
		return nil
	}
	masked := &dedup.Transcript{Run: run, Kept: t.Kept, Answer: m.String(t.Answer)}
	for _, c := range t.EndedCalls {
		call := c.Masked(m)
		masked.EndedCalls = append(masked.EndedCalls, &call)
	}
	for _, step := range t.Steps {
		m.maskInPlace(&step.Message, &step.Thought, &step.Note)
		if step.Call != nil {
			call := step.Call.Masked(m)
			step.Call = &call
		}
		masked.Steps = append(masked.Steps, step)
	}
	return masked
}

// maskInPlace replaces each text with its masked form.
func (m *Masker) maskInPlace(texts ...*string) {
	for _, text := range texts {
		*text = m.String(*text)
	}
}

func (m *Masker) copyStrings(texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		m.maskInPlace(&texts[i])
	}
	return texts
}

func (m *Masker) copyChanges(files []wire.FileChange) []wire.FileChange {
	files = slices.Clone(files)
	for i, f := range files {
		files[i] = dedup.FileChange{FileChange: f}.Masked(m).FileChange
	}
	return files
}
